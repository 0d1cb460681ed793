analysis_sources = files(
)

analysis_uses = [trace_dep]
analysis_dep = declare_dependency(include_directories: includes, dependencies: analysis_uses,
  link_with: static_library('rl-analysis', analysis_sources, include_directories: includes,
    dependencies: analysis_uses, c_args: strict_args))

advisor_sources = files(
)

advisor_uses = [analysis_dep]
advisor_dep = declare_dependency(include_directories: includes, dependencies: advisor_uses,
  link_with: static_library('rl-advisor', advisor_sources, include_directories: includes,
    dependencies: advisor_uses, c_args: strict_args))

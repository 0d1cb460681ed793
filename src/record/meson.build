record_sources = files(
)

record_uses = [base_dep]
record_dep = declare_dependency(include_directories: includes, dependencies: record_uses,
  link_with: static_library('rl-record', record_sources, include_directories: includes,
    dependencies: record_uses, c_args: strict_args))

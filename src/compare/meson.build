compare_sources = files(
)

compare_uses = [advisor_dep]
compare_dep = declare_dependency(include_directories: includes, dependencies: compare_uses,
  link_with: static_library('rl-compare', compare_sources, include_directories: includes,
    dependencies: compare_uses, c_args: strict_args))

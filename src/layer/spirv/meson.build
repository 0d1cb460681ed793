spirv_sources = files(
)

spirv_dep = declare_dependency(include_directories: includes,
  link_with: static_library('rl-spirv', spirv_sources, include_directories: includes,
    c_args: strict_args, pic: true))

formats_sources = files(
  'chunk-stream.c',
  'container.c',
  'json.c',
  'load.c',
)
subdir('rlcap')
subdir('rra')

formats_uses = [capture_dep, bvh_dep]
formats_dep = declare_dependency(include_directories: includes, dependencies: formats_uses,
  link_with: static_library('rl-formats', formats_sources, include_directories: includes,
    dependencies: formats_uses, c_args: strict_args))

bvh_sources = files(
  'build.c',
  'hardware.c',
  'hierarchy.c',
  'pieces.c',
  'scene.c',
  'schedule.c',
  'split.c',
  'tree.c',
)

bvh_uses = [model_dep]
bvh_dep = declare_dependency(include_directories: includes, dependencies: bvh_uses,
  link_with: static_library('rl-bvh', bvh_sources, include_directories: includes,
    dependencies: bvh_uses, c_args: strict_args))

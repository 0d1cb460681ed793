if embree_dep.found()
  embree_scene_dep = declare_dependency(include_directories: '.', dependencies: model_dep,
    link_with: static_library('embree-scene', 'embree.c', dependencies: [model_dep, embree_dep],
      c_args: strict_args))
endif

subdir('rra')

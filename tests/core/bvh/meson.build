random_scene_dep = declare_dependency(dependencies: [support_dep, bvh_dep],
  link_with: static_library('test-random-scene', 'random-scene.c', dependencies: support_dep))

test_programs += {
  'bvh': {'sources': files('test-build.c'), 'dependencies': [random_scene_dep],
          'suite': ['threads']},
}

rig_dep = declare_dependency(dependencies: [random_scene_dep, trace_dep],
  link_with: static_library('test-rig', 'rig.c', dependencies: [random_scene_dep, trace_dep]))

hits_uses = [rig_dep]
if embree_dep.found()
  hits_uses += declare_dependency(dependencies: embree_scene_dep, compile_args: '-DHAVE_EMBREE')
endif

test_programs += {
  'trace-counters': {'sources': files('test-counters.c'), 'dependencies': [rig_dep]},
  'trace-flags': {'sources': files('test-flags.c'), 'dependencies': [rig_dep]},
  'trace-hits': {'sources': files('test-hits.c'), 'dependencies': hits_uses},
  'trace-kernels': {'sources': files('test-kernels.c'), 'dependencies': [rig_dep],
                    'suite': ['threads']},
  'trace-replay': {'sources': files('test-replay.c'), 'dependencies': [rig_dep]},
}

if embree_dep.found()
  test_programs += {
    'bench': {'sources': files('test-bench.c'), 'dependencies': [cjson_dep],
              'depends': [bench_program]},
  }
else
  left_out += {'bench': 'Embree is not installed'}
endif

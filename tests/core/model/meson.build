test_programs += {
  'model': {'sources': files('test-model.c'), 'dependencies': [model_dep]},
  'model-objects': {'sources': files('test-objects.c'), 'dependencies': [model_dep]},
}

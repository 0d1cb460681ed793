test_programs += {'model': {'sources': files('test-model.c'), 'dependencies': [model_dep]}}

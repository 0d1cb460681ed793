test_programs += {
  'demo': {'sources': files('demo.c'), 'dependencies': [load_dep], 'suite': ['threads']},
  'helper': {'sources': files('helper.c'), 'dependencies': [load_dep]},
  'passes': {
    'sources': files('passes.c'),
    'dependencies': [models_dep, cairo_dep],
    'depends': model_programs,
  },
}

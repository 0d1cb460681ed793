test_programs += {
  'frame-summary': {'sources': files('test-summary.c'), 'dependencies': [tables_dep]},
  'frame-rays': {'sources': files('test-rays.c'), 'dependencies': [tables_dep],
                    'suite': ['threads']},
  'frame-divergence': {'sources': files('test-divergence.c'), 'dependencies': [tables_dep],
                          'suite': ['threads']},
  'frame-miss': {'sources': files('test-miss.c'), 'dependencies': [tables_dep]},
}

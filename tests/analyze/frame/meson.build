test_programs += {
  'analysis-summary': {'sources': files('test-summary.c'), 'dependencies': [analysis_dep]},
  'analysis-rays': {'sources': files('test-rays.c'), 'dependencies': [analysis_dep],
                    'suite': ['threads']},
  'analysis-divergence': {'sources': files('test-divergence.c'), 'dependencies': [analysis_dep],
                          'suite': ['threads']},
  'analysis-miss': {'sources': files('test-miss.c'), 'dependencies': [analysis_dep]},
  'analysis-tables': {'sources': files('test-tables.c'), 'dependencies': [analysis_dep],
                      'suite': ['threads']},
}

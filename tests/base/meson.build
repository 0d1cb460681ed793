test_programs += {
  'base': {'sources': files('test-base.c'), 'dependencies': [base_dep], 'suite': ['threads']},
}

test_programs += {
  'tables': {'sources': files('test-tables.c'), 'dependencies': [tables_dep], 'suite': ['threads']},
}

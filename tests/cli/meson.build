test_programs += {
  'cli': {'sources': files('test-cli.c'), 'dependencies': [formats_dep], 'depends': model_programs},
}

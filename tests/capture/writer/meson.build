test_programs += {
  'writer-misuse': {'sources': files('misuse.c'), 'dependencies': [capture_dep]},
  'writer-replacing': {'sources': files('replacing.c'), 'dependencies': [sample_dep]},
}

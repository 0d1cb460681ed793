test_programs += {
  'export-tables': {'sources': files('test-table-writer.c'), 'dependencies': [export_dep]},
}

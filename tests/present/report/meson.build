test_programs += {
  'report-tables': {'sources': files('test-table-writer.c'), 'dependencies': [report_dep]},
  'report-map-picture': {'sources': files('test-map-picture.c'), 'dependencies': [report_dep]},
  'report-commands': {'sources': files('test-commands.c') + compare_yard,
                      'dependencies': [export_dep], 'depends': [cli_program]},
}

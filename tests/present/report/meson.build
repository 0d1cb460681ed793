test_programs += {
  'report-commands': {'sources': files('test-commands.c') + compare_yard,
                      'dependencies': [report_dep], 'depends': [cli_program]},
}

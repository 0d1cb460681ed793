test_programs += {
  'record': {'sources': files('test-record.c'), 'dependencies': [record_dep],
             'depends': [cli_program]},
  'doctor': {'sources': files('test-doctor.c'), 'dependencies': [record_dep],
             'depends': [cli_program, vulkan_probe]},
}

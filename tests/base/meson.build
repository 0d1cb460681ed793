test_programs += {
  'base': {'sources': files('test-base.c'), 'dependencies': [base_dep], 'suite': ['threads']},
}

# A sanitizer replaces malloc itself.
if get_option('b_sanitize') == 'none'
  test_programs += {'out-of-memory': {'sources': files('test-memory.c'), 'dependencies': [],
    'depends': [cli_program, importer, shared_module('failing-malloc', 'failing-malloc.c')]}}
else
  left_out += {'out-of-memory': 'a sanitizer\'s memory cannot be limited'}
endif

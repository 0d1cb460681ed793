test_programs += {
  'api-analyzer': {'sources': files('analyzer.c'), 'dependencies': [raylens_dep],
                   'depends': [cli_program], 'suite': ['threads']},
  'api-library': {'sources': files('library.c'), 'dependencies': [],
                  'depends': [cli_program, raylens_library] + example_programs},
}

foreach name : ['rra', 'glb']
  test_programs += {'export-' + name: {'sources': files('export-' + name + '.c'),
                                       'dependencies': [rra_test_dep],
                                       'depends': [cli_program, importer],
                                       'suite': name == 'rra' ? ['threads'] : []}}
endforeach

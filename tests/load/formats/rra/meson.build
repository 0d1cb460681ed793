rra_test_uses = [support_dep, export_dep, cjson_dep]
rra_test_dep = declare_dependency(dependencies: rra_test_uses,
  link_with: static_library('test-rra-support', 'brute-force.c', 'handmade.c',
    dependencies: rra_test_uses))

foreach name : ['nodes', 'packets', 'history', 'radv', 'bad-files', 'fixture-figures', 'fixture-trees']
  test_programs += {'rra-' + name: {'sources': files(name + '.c'), 'dependencies': [rra_test_dep],
                                    'depends': [cli_program, importer],
                                    'suite': name == 'history' ? ['threads'] : []}}
endforeach

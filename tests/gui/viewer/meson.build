foreach name : ['selection', 'controls']
  test_programs += {'viewer-' + name: gui_test + {'sources': files(name + '.c', 'drive.c'),
                                                  'dependencies': [harness_dep, row_dep]}}
endforeach

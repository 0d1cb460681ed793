foreach name : ['dispatches', 'inspector']
  test_programs += {'gui-' + name:
    gui_test + {'sources': files('test-' + name + '.c', 'ray-sample.c')}}
endforeach

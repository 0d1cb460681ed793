harness_uses = [support_dep, gui_dep]
harness_dep = declare_dependency(dependencies: harness_uses,
  link_with: static_library('test-harness', 'harness.c', 'harness-find.c', 'harness-input.c',
    dependencies: [support_dep, gui_dep.partial_dependency(compile_args: true, includes: true)]))

# What the row of every test of the window starts from.
gui_test = {'dependencies': [harness_dep], 'depends': [compiled_schema]}

foreach name : ['panes']
  test_programs += {'gui-' + name: gui_test + {'sources': files('test-' + name + '.c')}}
endforeach
test_programs += {'gui-compare': gui_test + {'sources': files('compare.c') + compare_yard}}

example_programs = []
foreach name : ['write-capture', 'read-capture']
  example_programs += executable(name, name + '.c', dependencies: raylens_dep, c_args: strict_args)
endforeach

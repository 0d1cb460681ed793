fuzz_uses = [support_dep, export_dep]
fuzz_dep = declare_dependency(dependencies: fuzz_uses,
  link_with: static_library('test-fuzz', 'fuzz.c', dependencies: fuzz_uses))

fuzz_targets = {
  'container': [],
  'rlcap': [],
  'rra': [],
  'gltf': [gltf_dep],
  'spirv': [spirv_dep],
  'rays': [ray_csv_dep],
  'budget': [],
}

executable('fuzz-unpack', 'unpack.c', dependencies: formats_dep)

foreach name, uses : fuzz_targets
  if get_option('fuzzers')
    executable('fuzz-' + name, name + '.c', dependencies: [fuzz_dep] + uses,
      link_args: '-fsanitize=fuzzer')
  else
    named = declare_dependency(compile_args: '-DRL_FUZZ_TARGET="@0@"'.format(name))
    test_programs += {'fuzz-' + name: {'sources': files(name + '.c', 'replay.c'),
                                       'dependencies': [fuzz_dep, named] + uses}}
  endif
endforeach

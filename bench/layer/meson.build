executable('raylens-layer-cost', 'cost.c', 'program.c', dependencies: layer_harness_dep)
executable('raylens-agreement', 'agreement.c', dependencies: [formats_dep, trace_dep],
  c_args: strict_args)

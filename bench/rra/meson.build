executable('raylens-bench-rra', 'generate.c', 'history.c', 'main.c', dependencies: export_dep,
  c_args: strict_args)

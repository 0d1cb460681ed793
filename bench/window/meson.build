executable('raylens-bench-viewer', 'viewer.c', c_args: strict_args, dependencies: gui_dep,
  link_depends: compiled_schema)
executable('raylens-bench-window', 'window.c', c_args: strict_args, dependencies: harness_dep,
  link_depends: compiled_schema)

executable('raylens-bench-viewer', 'viewer.c', c_args: strict_args, dependencies: gui_dep,
  link_depends: compiled_schema)

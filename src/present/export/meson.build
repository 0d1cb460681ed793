export_sources = files(
  'export.c',
  'glb/document.c',
  'glb/glb.c',
  'glb/shear.c',
  'glb/triangles.c',
  'notes.c',
  'rra/blas.c',
  'rra/dispatches.c',
  'rra/extras.c',
  'rra/names.c',
  'rra/places.c',
  'rra/rra.c',
  'rra/structures.c',
  'rra/system.c',
  'rra/tlas.c',
  'rra/tokens.c',
)

export_uses = [formats_dep, frame_dep, report_dep]
export_dep = declare_dependency(include_directories: includes, dependencies: export_uses,
  link_with: static_library('rl-export', export_sources, include_directories: includes,
    dependencies: export_uses, c_args: strict_args))

synth_sources = files(
  'alpha.c',
  'demo/buildings.c',
  'demo/demo.c',
  'demo/mesh.c',
  'demo/plants.c',
  'demo/terrain.c',
  'demo/valley.c',
  'helper.c',
  'import.c',
  'importer.c',
  'open.c',
  'passes.c',
  'scratch.c',
  'shaders.c',
  'view.c',
)

synth_uses = [formats_dep, trace_dep]
synth_dep = declare_dependency(include_directories: includes, dependencies: synth_uses,
  link_with: static_library('rl-synth', synth_sources, include_directories: includes,
    dependencies: synth_uses, c_args: strict_args))

models_dep = declare_dependency(dependencies: [load_dep, gltf_dep],
  link_with: static_library('rl-test-models', 'models.c', 'reading.c',
    dependencies: [support_dep, load_dep, gltf_dep]))
model_programs = [cli_program, importer]

test_programs += {
  'gltf-geometry': {
    'sources': files('gltf-geometry.c', 'draco-encoder.cpp'),
    'dependencies': [models_dep],
  },
  'gltf-scene': {'sources': files('gltf-scene.c'), 'dependencies': [models_dep]},
  'ply-stl': {'sources': files('ply-stl.c'), 'dependencies': [models_dep]},
}

foreach name : ['fbx', 'huge-claims', 'model-files', 'model-frames', 'model-scenes', 'polygons']
  test_programs += {name: {
    'sources': files(name + '.c'),
    'dependencies': [models_dep, webp_dep],
    'depends': model_programs,
  }}
endforeach

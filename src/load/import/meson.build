# The readers that take bytes and open no file, so that tests and fuzzers can call them.
gltf_sources = files(
  'gltf/accessor.c',
  'gltf/document.c',
  'gltf/draco.cpp',
  'gltf/gltf.c',
  'gltf/material.c',
  'gltf/mesh.c',
  'gltf/meshopt.c',
  'gltf/nodes.c',
  'gltf/primitive.c',
  'ply/file.c',
  'ply/ply.c',
  'polygon.c',
  'scene.c',
  'stl.c',
  'words.c',
)

gltf_uses = [model_dep, cjson_dep, dependency('draco', include_type: 'system'),
  meson.get_compiler('c').find_library('meshoptimizer', has_headers: ['meshoptimizer.h'])]
gltf_dep = declare_dependency(include_directories: includes, dependencies: gltf_uses,
  link_with: static_library('rl-gltf', gltf_sources, include_directories: includes,
    dependencies: gltf_uses, c_args: strict_args))

stb_dep = dependency('stb', include_type: 'system')
webp_dep = dependency('libwebp', include_type: 'system')

importer = executable('raylens-import',
  'fbx/objects.c',
  'fbx/pose.c',
  'fbx/records.c',
  'via-assimp/fbx-nodes.c',
  'via-assimp/io.c',
  'via-assimp/material.c',
  'via-assimp/meshes.c',
  'via-assimp/obj-text.c',
  'via-assimp/reader.c',
  'alpha-image.c',
  'confine.c',
  'files.c',
  'main.c',
  'write.c',
  dependencies: [gltf_dep, capture_dep, stb_dep, webp_dep,
                 dependency('assimp', include_type: 'system')],
  c_args: strict_args,
  install: true,
  # Not `libexecdir`: it is found from the folder of the programs that start it.
  install_dir: 'libexec/raylens',
)

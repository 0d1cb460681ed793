symbol_map = files('raylens.map')

# The version is that of the binary interface. Its first number, the soname's, is never to change.
raylens_library = shared_library('raylens', 'analyzer.c', version: '1.0.0', install: true,
  c_args: strict_args, dependencies: [load_dep, export_dep],
  objects: capture_library.extract_all_objects(recursive: false),
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'raylens.map',
  link_depends: symbol_map)

raylens_dep = declare_dependency(include_directories: public_includes, link_with: raylens_library)
meson.override_dependency('raylens', raylens_dep)

install_subdir(meson.project_source_root() / 'include/raylens',
  install_dir: get_option('includedir'), install_tag: 'devel')
import('pkgconfig').generate(raylens_library, name: 'Raylens', filebase: 'raylens',
  description: 'Write, summarise and trace ray-tracing captures')

capture_sources = files(
  'buffer.c',
  'rdf-writer.c',
  'temporary-file.c',
  'utf8.c',
)

capture_uses = [zstd_dep, cjson_dep, m_dep]
capture_dep = declare_dependency(include_directories: includes, dependencies: capture_uses,
  link_with: static_library('rl-capture', capture_sources, include_directories: includes,
    dependencies: capture_uses, c_args: strict_args, pic: true))

export_sources = files(
  'advice-writer.c',
  'check-writer.c',
  'diff-json.c',
  'diff-text.c',
  'json.c',
  'summary-json.c',
  'summary-text.c',
  'table-writer.c',
)
subdir('capture')

export_uses = [formats_dep, compare_dep, render_dep]
export_dep = declare_dependency(include_directories: includes, dependencies: export_uses,
  link_with: static_library('rl-export', export_sources, include_directories: includes,
    dependencies: export_uses, c_args: strict_args))

report_sources = files(
  'junit.c',
  'markup.c',
  'page.c',
  'pictures.c',
  'report.c',
)

report_uses = [compare_dep, render_dep, export_dep]
report_dep = declare_dependency(include_directories: includes, dependencies: report_uses,
  link_with: static_library('rl-report', report_sources, include_directories: includes,
    dependencies: report_uses, c_args: strict_args))

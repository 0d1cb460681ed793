render_sources = files(
)

render_uses = [analysis_dep, cairo_dep]
render_dep = declare_dependency(include_directories: includes, dependencies: render_uses,
  link_with: static_library('rl-render', render_sources, include_directories: includes,
    dependencies: render_uses, c_args: strict_args))

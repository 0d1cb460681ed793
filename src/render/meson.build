render_sources = files(
  'camera.c',
  'color.c',
  'dispatch-camera.c',
  'heat-map.c',
  'image.c',
  'legend.c',
  'node-set.c',
  'overlay.c',
  'projection.c',
  'shading.c',
  'stage.c',
  'thumbnail.c',
  'tree-lines.c',
  'view-legend.c',
  'view-modes.c',
  'view.c',
)

render_uses = [analysis_dep, cairo_dep]
render_dep = declare_dependency(include_directories: includes, dependencies: render_uses,
  link_with: static_library('rl-render', render_sources, include_directories: includes,
    dependencies: [render_uses, cglm_dep], c_args: strict_args))

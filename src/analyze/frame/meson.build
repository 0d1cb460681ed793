frame_sources = files(
  'analysis.c',
  'breakdown.c',
  'content.c',
  'distribution.c',
  'divergence.c',
  'fit.c',
  'inspect.c',
  'launch-sums.c',
  'launches.c',
  'layout.c',
  'location.c',
  'miss.c',
  'missing-blases.c',
  'names.c',
  'object-state.c',
  'overlap.c',
  'ray-tree.c',
  'search.c',
  'summary.c',
  'tlas-usage.c',
  'walk.c',
  'waves.c',
)

frame_uses = [trace_dep]
frame_dep = declare_dependency(include_directories: includes, dependencies: frame_uses,
  link_with: static_library('rl-frame', frame_sources, include_directories: includes,
    dependencies: frame_uses, c_args: strict_args))

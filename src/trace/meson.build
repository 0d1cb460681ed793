trace_sources = files(
  'candidate.c',
  'intersect.c',
  'reference.c',
  'replay.c',
  'tracer.c',
)

trace_uses = [bvh_dep]
trace_dep = declare_dependency(include_directories: includes, dependencies: trace_uses,
  link_with: static_library('rl-trace', trace_sources, include_directories: includes,
    dependencies: trace_uses, c_args: strict_args))

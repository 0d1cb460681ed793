compare_sources = files(
  'blame.c',
  'budget.c',
  'change.c',
  'check-baseline.c',
  'check-budget.c',
  'check.c',
  'comparison.c',
  'describe.c',
  'dispatches.c',
  'match.c',
  'nearest.c',
  'pairing.c',
  'ray-loops.c',
  'rerun.c',
  'scenes.c',
  'structures.c',
  'table-changes.c',
  'terms.c',
  'titles.c',
  'traits.c',
)

compare_uses = [advisor_dep, cjson_dep]
compare_dep = declare_dependency(include_directories: includes, dependencies: compare_uses,
  link_with: static_library('rl-compare', compare_sources, include_directories: includes,
    dependencies: compare_uses, c_args: strict_args))

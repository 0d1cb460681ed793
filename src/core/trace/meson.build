trace_sources = files(
  'candidate.c',
  'costs.c',
  'intersect.c',
  'kernels.c',
  'pack-tree.c',
  'packed.c',
  'reference.c',
  'replay.c',
  'tracer.c',
)
tuned_sources = files('tuned/batch.c', 'tuned/packet.c', 'tuned/stream.c')
trace_uses = [bvh_dep]

# kernels.c checks for the same features before it runs one of these.
instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_args = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  instruction_sets += {
    'avx2': avx2_args,
    'avx512': avx2_args + ['-mavx512f', '-mavx512vl', '-mavx512dq', '-mavx512bw'],
  }
endif
tuned_kernels = []
foreach name, args : instruction_sets
  tuned_kernels += static_library('rl-trace-' + name, tuned_sources, include_directories: includes,
    dependencies: trace_uses, c_args: strict_args + args + ['-DRL_INSTRUCTIONS=' + name])
endforeach

trace_dep = declare_dependency(include_directories: includes, dependencies: trace_uses,
  link_with: static_library('rl-trace', trace_sources, include_directories: includes,
    dependencies: trace_uses, link_whole: tuned_kernels, c_args: strict_args))

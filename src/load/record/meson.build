record_sources = files(
  'doctor.c',
  'environment.c',
  'original-times.c',
  'program.c',
  'record.c',
  'status.c',
)

record_uses = [formats_dep]
record_dep = declare_dependency(include_directories: includes, dependencies: record_uses,
  link_with: static_library('rl-record', record_sources, include_directories: includes,
    dependencies: record_uses, c_args: strict_args))

# It opens the Vulkan loader itself, since a missing loader is one of its findings.
vulkan_probe = executable('raylens-probe', 'probe.c', include_directories: includes,
  dependencies: cc.find_library('dl', required: false), c_args: strict_args,
  install: true, install_dir: 'libexec/raylens')

base_sources = files(
  'error.c',
  'job.c',
  'locate.c',
  'memory.c',
  'output-file.c',
  'parallel.c',
  'text-file.c',
  'text.c',
  'vector.c',
)

libdir_to_prefix = ''
foreach part : get_option('libdir').split('/')
  libdir_to_prefix += '../'
endforeach

base_uses = [glib_dep, threads_dep, m_dep]
base_dep = declare_dependency(include_directories: includes, dependencies: base_uses,
  link_with: static_library('rl-base', base_sources, include_directories: includes,
    dependencies: base_uses,
    c_args: strict_args + '-DRL_LIBDIR_TO_PREFIX="@0@"'.format(libdir_to_prefix)))

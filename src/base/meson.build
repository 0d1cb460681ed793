base_sources = files(
  'error.c',
  'job.c',
  'lfs.c',
  'locate.c',
  'number-map.c',
  'output-file.c',
  'parallel.c',
  'radix.c',
  'scratch-folder.c',
  'text-file.c',
  'text-number.cpp',
  'text.c',
  'vector.c',
)

# The ways up from the installed programs and library, so that a prefix can be moved.
prefix_args = []
foreach folder : ['bindir', 'libdir']
  way_up = ''
  foreach part : get_option(folder).split('/')
    way_up += '../'
  endforeach
  prefix_args += '-DRL_@0@_TO_PREFIX="@1@"'.format(folder.to_upper(),
    fs.is_absolute(get_option(folder)) ? get_option('prefix') : way_up)
endforeach

base_uses = [capture_dep, glib_dep, threads_dep, m_dep]
base_dep = declare_dependency(include_directories: includes, dependencies: base_uses,
  link_with: static_library('rl-base', base_sources, include_directories: includes,
    dependencies: base_uses, c_args: strict_args + prefix_args, gnu_symbol_visibility: 'hidden'))

project('raylens', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

fs = import('fs')
cc = meson.get_compiler('c')

# Every kernel must round as the reference does, so no multiply-add may be fused.
add_project_arguments('-D_GNU_SOURCE', '-D_FILE_OFFSET_BITS=64', '-ffp-contract=off',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-fvisibility=hidden',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DRL_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

# For the product's sources. CI turns them into errors.
strict_args = cc.get_supported_arguments('-Wconversion', '-Wsign-conversion', '-Wshadow',
  '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wno-format-nonliteral',
  '-Wpointer-arith', '-Wvla', '-Wwrite-strings', '-Wundef')

includes = include_directories('include', 'src')

m_dep = cc.find_library('m', required: false)
threads_dep = dependency('threads')
zstd_dep = dependency('libzstd', include_type: 'system')
cjson_dep = dependency('libcjson', include_type: 'system')

subdir('src/capture/writer')
if get_option('writer_only')
  subdir_done()
endif

# Draco and std::to_chars have no C interface, so two files are C++.
add_languages('cpp', native: false)

glib_dep = dependency('gio-2.0', version: '>= 2.74', include_type: 'system')
cairo_dep = dependency('cairo', include_type: 'system')
cglm_dep = dependency('cglm', include_type: 'system').partial_dependency(includes: true)
foreach embree : ['embree4', 'embree3']
  embree_dep = cc.find_library(embree, has_headers: embree / 'rtcore.h', required: false)
  if embree_dep.found()
    break
  endif
endforeach

foreach folder : ['capture/layer', 'base', 'core', 'load', 'analyze', 'present', 'api', 'cli']
  subdir('src' / folder)
endforeach

subdir('data/man')
if get_option('gui')
  subdir('data')
  subdir('src/gui')
endif

subdir('bench')
subdir('examples')

if get_option('tests')
  subdir('tests')
  subdir('bench/layer') # It draws with the layer tests' harness.
  if get_option('gui')
    subdir('bench/window')
  endif
endif

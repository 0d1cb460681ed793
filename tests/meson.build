# Each folder adds rows to `test_programs`. A row has `sources` and `dependencies`, and may have
# `depends` (programs it runs), `env` (a dictionary) and `suite`.
test_programs = {}
# Tests that this build cannot make, each with the reason. They are reported as skipped.
left_out = {}

subdir('support')
foreach folder : ['base', 'core', 'load', 'capture', 'load/record', 'analyze', 'present', 'api', 'cli',
                  'fuzz', 'layout', 'install']
  subdir(folder)
endforeach
if get_option('gui')
  subdir('gui')
else
  left_out += {'gui': 'the window is not built'}
endif

test_env = {
  'G_DEBUG': 'fatal-warnings',
  # With thread-local storage followed, GCC 12's leak check can crash after a driver is unloaded.
  'ASAN_OPTIONS': 'intercept_tls_get_addr=0',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'leaks.supp',
  'TSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'races.supp',
  'RL_SOURCE_DIR': meson.project_source_root(),
  'RL_BUILD_DIR': meson.project_build_root(),
}

foreach name, row : test_programs
  program = executable('test-' + name, row['sources'],
    dependencies: [support_dep] + row['dependencies'])
  test(name, program, protocol: 'tap', timeout: 900, env: test_env + row.get('env', {}),
    depends: row.get('depends', []), suite: row.get('suite', []))
endforeach

foreach name, reason : left_out
  test(name, find_program('printf'), args: ['1..1\nok 1 /%s # SKIP %s\n', name, reason],
    protocol: 'tap')
endforeach

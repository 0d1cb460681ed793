# Each name is a file cmd-NAME.c, in the order that --help lists them.
cli_commands = ['demo', 'import', 'record', 'doctor', 'info', 'list', 'trace', 'render', 'export',
                'advise', 'whatif', 'diff', 'check']

cli_sources = files('command.c', 'main.c', 'progress.c')
command_list = ''
foreach name : cli_commands
  if fs.exists('cmd-' + name + '.c')
    cli_sources += files('cmd-' + name + '.c')
    command_list += ' EACH(@0@)'.format(name)
  endif
endforeach
configure_file(output: 'commands.h', configuration: {'RL_COMMANDS(EACH)': command_list})

ray_csv_dep = declare_dependency(dependencies: base_dep,
  link_with: static_library('rl-ray-csv', 'ray-csv.c', dependencies: base_dep, c_args: strict_args))

cli_program = executable('raylens-cli', cli_sources, c_args: strict_args, install: true,
  dependencies: [ray_csv_dep, synth_dep, report_dep, record_dep])

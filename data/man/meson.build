completions = get_option('datadir') / 'bash-completion/completions'
foreach program : ['raylens-cli'] + (get_option('gui') ? ['raylens'] : [])
  install_man(program + '.1')
  install_data('../raylens.bash', rename: program, install_dir: completions)
endforeach

install_subdir(meson.project_source_root() / 'docs', install_dir: get_option('datadir') / 'doc/raylens',
  strip_directory: true)

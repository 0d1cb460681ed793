foreach folder : ['formats', 'import', 'simulate', 'record']
  subdir(folder)
endforeach

load_dep = declare_dependency(include_directories: includes, dependencies: simulate_dep,
  link_with: static_library('rl-load', 'open.c', include_directories: includes,
    dependencies: simulate_dep, c_args: strict_args))

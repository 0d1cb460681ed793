example_programs = []
foreach name : ['write-capture', 'read-capture']
  example_programs += executable(name, name + '.c', dependencies: raylens_dep, c_args: strict_args)
endforeach

# The program that the tutorial records.
bridge_spirv = custom_target(input: 'tutorial/trace.comp', output: 'trace.comp.h',
  command: [glslang, '--quiet', '--target-env', 'vulkan1.2', '--vn', 'trace_spirv', '@INPUT@',
            '-o', '@OUTPUT@'])
bridge_program = executable('bridge', 'tutorial/gpu.c', 'tutorial/main.c', bridge_spirv,
  dependencies: [vulkan_dep, m_dep], c_args: strict_args)

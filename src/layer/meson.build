subdir('spirv')

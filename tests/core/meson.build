subdir('model')
subdir('bvh')
subdir('trace')

subdir('writer')
subdir('layer')

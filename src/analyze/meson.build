subdir('frame')
subdir('advisor')
subdir('compare')

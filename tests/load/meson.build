subdir('formats')
subdir('import')
subdir('simulate')

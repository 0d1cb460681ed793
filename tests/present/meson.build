subdir('tables')
subdir('render')
subdir('report')
subdir('export')

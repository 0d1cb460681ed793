test('layout', find_program('python3'), args: files('test_layout.py'), protocol: 'tap')
test('links', find_program('python3'), args: files('test_links.py'), protocol: 'tap')

gui_sources += files('help.c', 'markdown.c')
gui_uses += dependency('md4c', include_type: 'system')

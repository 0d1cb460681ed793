gnome = import('gnome')
app_id = 'org.raylens.Raylens'
datadir = get_option('datadir')

# The window reads this copy, so it runs from a build tree and from any prefix.
compiled_schema = custom_target('compiled-schema', input: app_id + '.gschema.xml',
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir=@OUTDIR@',
            '@CURRENT_SOURCE_DIR@'],
  install: true, install_dir: 'share/raylens')

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
# By its whole path, since the desktop's PATH may lack the prefix.
configure_file(input: app_id + '.desktop.in', output: app_id + '.desktop',
  configuration: {'PROGRAM': get_option('prefix') / get_option('bindir') / 'raylens'},
  install_dir: datadir / 'applications')
install_data(app_id + '.metainfo.xml', install_dir: datadir / 'metainfo')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

meson.add_install_script('update-caches', datadir)

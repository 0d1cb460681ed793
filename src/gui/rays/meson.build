gui_sources += files(
  'dispatch-tables.c',
  'dispatches-pane.c',
  'inspector-pane.c',
  'launch-bar.c',
  'layout-bar.c',
  'map-input.c',
  'map-save.c',
  'map-view.c',
  'miss-panel.c',
  'ray-list.c',
  'statistics-panel.c',
  'style-bar.c',
)

gui_sources += files(
  'compare-pane.c',
  'dispatch-change.c',
)

gui_sources += files(
  'advisor-pane.c',
  'finding-card.c',
  'manual.c',
  'top-findings.c',
  'what-if-view.c',
)

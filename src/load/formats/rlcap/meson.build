formats_sources += files(
  'chunks.c',
  'metadata.c',
  'ray-columns.c',
  'rays.c',
  'rlcap.c',
  'save.c',
  'structures.c',
  'summary.c',
)

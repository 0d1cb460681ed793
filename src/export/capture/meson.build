export_sources += files(
)

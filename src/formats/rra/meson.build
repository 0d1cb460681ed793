formats_sources += files(
)

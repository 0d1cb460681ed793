# A renderer's project. The test copies it, and adds the example and subprojects/raylens.
project('consumer', 'c', default_options: ['c_std=c99', 'buildtype=plain'])

writer = dependency('raylens-writer', fallback: 'raylens', default_options: ['writer_only=true'])
executable('consumer', 'write-capture.c', dependencies: writer)

/* The only way in which the importer reads a file. Messages give the cause without the name. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Each file is read once, by whatever names it is asked for, so a model that names one many times
 * gains no memory or allowance by it. Start it from zero. */
typedef struct {
    GHashTable *contents; /* From "device:inode" to GBytes. */
    uint64_t bytes_read;
} RlImportFiles;

void rl_import_files_clear(RlImportFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlImportFiles, rl_import_files_clear)

/* Reads a regular file whole. A device, a pipe or a folder is refused without being opened. */
GBytes *rl_import_read_file(RlImportFiles *files, const char *path, GError **error);

/* The path of a file that a model in `folder` names. A URL is refused. Models are often made on
 * another system, so backslashes, another letter case and another way of composing accents are
 * tried when there is no exact match. */
char *rl_import_find_sibling(const char *folder, const char *name, GError **error);

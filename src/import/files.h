/* The only way in which the importer reads a file. Messages give the cause without the name. */
#pragma once

#include "base/error.h"

/* Reads a regular file whole. A device, a pipe or a folder is refused without being opened. */
GBytes *rl_import_read_file(const char *path, GError **error);

/* Reads a file that a model in `folder` names. A URL is refused. Models are often made on Windows,
 * so backslashes and another letter case are tried when there is no exact match. */
GBytes *rl_import_read_sibling(const char *folder, const char *name, GError **error);

/* Text as UTF-8 with no byte-order mark. Bytes with no such mark are returned as they are. */
GBytes *rl_import_decode_text(GBytes *bytes);

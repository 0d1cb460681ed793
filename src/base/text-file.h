/* Text files as people save them. */
#pragma once

#include "base/error.h"

bool rl_text_has_mark(GBytes *stored);

/* The one place where text is decoded. It is UTF-8, unless a byte-order mark says UTF-16, and the
 * result has no mark. Fails on binary data. UTF-8 is not validated, so a comment in a legacy
 * encoding does no harm: check the parts that are kept. */
GBytes *rl_text_to_utf8(GBytes *stored, GError **error);

/* The same as a string, with every line ending as "\n". Free it with g_free. */
char *rl_text_decode(const void *data, size_t size, GError **error);

/* The same from a file or a pipe, or from standard input for "-". Errors name the file. */
char *rl_text_file_read(const char *path, size_t size_limit, GError **error);

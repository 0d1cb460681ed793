/* Text files as people save them. */
#pragma once

#include "base/error.h"

/* Without a byte-order mark, converted if it is UTF-16, and with every line ending as "\n". Other
 * bytes stay as they are, so a legacy encoding in text that nobody reads does no harm. Fails on
 * binary data. Free the result with g_free. */
char *rl_text_decode(const void *data, size_t size, GError **error);

/* The same from a file or a pipe, or from standard input for "-". Errors name the file. */
char *rl_text_file_read(const char *path, size_t size_limit, GError **error);

/* The rays that `trace` reads, from CSV as people and spreadsheets write it. */
#pragma once

#include "base/error.h"

#include <raylens/types.h>

/* `text` comes from rl_text_decode. Errors name the line. Free the rays with g_free.
 * Rows of totals are left out; `totals_line`, unless NULL, gets the line of the first, or 0. */
RlRay *rl_ray_csv_parse(const char *text, size_t *count, size_t *totals_line, GError **error);

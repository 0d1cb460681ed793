/* The rays that `trace` reads, from CSV as people and spreadsheets write it. */
#pragma once

#include "base/error.h"

#include <raylens/types.h>

/* `text` comes from rl_text_decode. Errors name the line. Free the rays with g_free. */
RlRay *rl_ray_csv_parse(const char *text, size_t *count, GError **error);

/* A generated grid of hills, as a model in a text format. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* Writes about that many triangles: as PLY if `path` ends in ".ply", and else as OBJ. */
bool rl_text_grid_write(uint32_t triangles, const char *path, GError **error);

/* A generated scene of any size: rolling ground in one BLAS, with trees standing on it. */
#pragma once

#include "base/error.h"

#include <raylens/types.h>

typedef struct {
    uint32_t triangles; /* Unique ones, at least: half in the ground and half in the trees. */
    uint32_t instances;
    uint32_t width, height; /* Of a dispatch with four rays a launch. */
} RlForest;

/* Streams the capture through the writer API. Nothing is traced, so no ray has a result. */
bool rl_forest_write(const RlForest *forest, const char *path, GError **error);

/* `scale` times the triangles, instances and launches. */
RlForest rl_forest_scaled(RlForest forest, double scale);

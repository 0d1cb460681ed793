/* A small picture by which to recognise a BLAS. */
#pragma once

#include "analyze/frame/analysis.h"
#include "present/render/image.h"

/* A square of `size` pixels, transparent around the geometry, and wholly so for an empty BLAS.
 * It traces 4 rays for each pixel on the calling thread, whatever the size of the BLAS. */
RlImage *rl_thumbnail_render(RlAnalysis *analysis, uint32_t blas, uint32_t size, RlJob *job,
                             GError **error);

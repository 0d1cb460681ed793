/* Rays from all over a dispatch that might be a camera's. It reads a bounded number of blocks. */
#pragma once

#include "base/vector.h"
#include "core/model/dispatch.h"

typedef struct {
    RlRay ray;
    uint32_t tlas;
    uint32_t order; /* Among its launch's rays. */
    float x, y; /* The middle of its launch: from -1 at the first column or row to 1 at the last. */
} RlSampledRay;

/* Appends RlSampledRay: the early rays of some launches of one slice in z, less those that no
 * camera traces. The choice is the same every time. A block that cannot be read adds nothing. */
bool rl_dispatch_sample_rays(const RlDispatch *dispatch, uint32_t slice, RlVector *samples,
                             RlJob *job, GError **error);

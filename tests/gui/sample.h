/* Captures for the window's tests, small enough to count on paper. */
#pragma once

#include "core/model/capture.h"

/* BLAS 0 "Floor" has 2 triangles, 1 "Fence" 3, and 2 "Spare" none. The TLAS "Yard" has the floor,
 * three fences of which the last has mask 0, an instance of a missing BLAS, and a null one. The
 * dispatch "Frame/Shadows" has 4 rays, of which 3 hit. The TLAS took 1.5 ms to build. */
RlCapture *rl_sample_capture(void);
/* Saves and frees a capture. Returns its path, to be freed with g_free. */
char *rl_sample_save(RlCapture *capture, const char *name);

/* Unit squares on a grid, as the instances of `tlases` TLASes that share `blases` BLASes. */
RlCapture *rl_sample_crowd(uint32_t tlases, uint32_t blases, uint32_t instances);

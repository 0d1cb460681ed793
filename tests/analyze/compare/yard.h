/* A small scene in two states: BLAS 0 is "Floor", 1 "Crates" and 2 the fence. */
#pragma once

#include "analyze/advisor/scene-builder.h"
#include "analyze/compare/comparison.h"

/* Zero is the good state, with one dispatch of 48 x 48 rays whose marker is "Camera". */
typedef struct {
    bool worse; /* The fence's beams run diagonally, as many as before. */
    const char *fence_name, *marker;
    uint32_t side;
    bool no_rays;
} Yard;

RlCapture *yard_new(Yard yard);
/* Takes the capture, and gives the path of the file. Free it with g_free. */
char *save_capture(RlCapture *capture, const char *name);
/* Takes the captures. */
RlComparison *compare(RlCapture *before, RlCapture *after);

/* Rays down at `count` points along x, from `from` in steps of `step`. Free them with g_free. */
RlRayRecord *rays_down(uint32_t count, float from, float step);
void add_rays_down(RlCapture *capture, const char *marker, uint32_t count, float from, float step);
/* A square at the origin under one dispatch, in which the GPU counted these loops for each ray. */
RlCapture *measured_capture(const uint32_t *loops, uint32_t count, uint32_t rays_per_launch);

/* So many triangles in each other's way that a ray down at (0.9, 0.9) is cut short. It has no rays.
 */
RlCapture *endless_capture(void);
/* Takes the contents from a BLAS of a capture that has not been analysed. */
void forget_contents(RlCapture *capture, uint32_t blas);

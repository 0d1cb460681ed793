/* Judges a tracer's answer without a tree, in double precision and in world space. Like Embree's
 * scene, it knows the triangles of the first TLAS's active instances, and no masks or flags. */
#pragma once

#include "core/model/capture.h"

typedef struct {
    bool found;
    double t; /* NaN if it only says that something is in the way. */
    /* The result: how far the ray would have to move for the answer to be exact. 0 if it is, and
     * infinite for a hit with no triangle within `reach`. */
    double error;
} RlAnswer;

/* Distances along the ray count as equal within `tolerance`. */
void rl_judge_answers(const RlCapture *capture, const RlRay *ray, double tolerance, double reach,
                      RlAnswer *answers, size_t count);

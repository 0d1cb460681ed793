/* The arithmetic of traversal, one test at a time. The tuned kernels do the same operations in the
 * same order, so they round the same way. */
#pragma once

#include "core/trace/trace.h"

/* Stretches the far end of a slab test past the rounding error of the box and triangle tests, so
 * that a box never hides a triangle in it. */
#define RL_SLAB_MARGIN (1 + 0x1p-19F)

/* A ray in the space of one tree, with what its tests share. */
typedef struct {
    float origin[3], direction[3];
    float inverse[3]; /* Infinite where the direction is zero. */
    float t_min;
    unsigned axes[3]; /* Its largest component comes last. */
    float shear[2];
} RlLocalRay;

/* False if the origin or the direction is not finite, or the direction is zero. */
bool rl_local_ray_init(RlLocalRay *ray, const float origin[3], const float direction[3],
                       float t_min);
/* The same, in the frame of an oriented box node. */
bool rl_local_ray_rotate(const RlLocalRay *ray, const float rotation[9], RlLocalRay *out);

/* Whether the ray meets the box between t_min and `t_max`, and `span`, where it does. */
bool rl_slab_test(const RlLocalRay *ray, const RlBox *box, float t_max, float span[2]);

/* Vulkan says that no ray hits a triangle whose corners agree in two coordinates. The triangle test
 * could, since its shear rounds them off their line. */
static inline bool rl_triangle_lies_along_axis(const float *const corners[3]) {
    int same = 0;
    for (int axis = 0; axis < 3; axis++)
        same += (corners[0][axis] == corners[1][axis]) & (corners[0][axis] == corners[2][axis]);
    return same >= 2;
}

/* Fills t, u, v and front_face of a hit strictly between t_min and `t_max`. */
bool rl_triangle_test(const RlLocalRay *ray, const float *const corners[3], float t_max,
                      RlHit *hit);

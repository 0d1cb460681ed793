/* Instances whose world boxes overlap. Overlap is weighed by the surface area of the shared box,
 * to which the number of rays that must enter both is proportional. */
#pragma once

#include "core/bvh/scene.h"

typedef struct {
    uint32_t first, second; /* Instances. */
    double area;            /* Of the shared box. */
    double share;           /* That area against the larger instance's. */
} RlOverlap;

/* In the world; empty without a BLAS. */
RlBox rl_instance_box(const RlCapture *capture, const RlInstance *instance);

typedef struct {
    RlTree *tree; /* Ours: a driver's may hold an instance in pieces. */
    uint32_t count;
    RlBox *boxes; /* Empty for an instance that no ray can enter. */
} RlOverlapIndex;

RlOverlapIndex *rl_overlap_index_new(const RlScene *scene, uint32_t tlas, RlJob *job,
                                     GError **error);
void rl_overlap_index_free(RlOverlapIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlOverlapIndex, rl_overlap_index_free)

/* Fills `found` with up to `limit` overlaps of `instance`, which is their `first`, whose area is
 * more than `minimum_area`. Boxes that only touch do not overlap, and instances below
 * `lowest_other` are left out. Returns their number. */
uint32_t rl_overlap_find(const RlOverlapIndex *index, uint32_t instance, uint32_t lowest_other,
                         double minimum_area, RlOverlap *found, uint32_t limit);

/* The `limit` pairs of the greatest area, as RlOverlap, the worst first. In a pile, each instance
 * is paired with a few hundred others at most, so that the time stays linear. */
GArray *rl_overlap_worst(const RlOverlapIndex *index, uint32_t limit, RlJob *job, GError **error);

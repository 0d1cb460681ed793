/* What becomes of a primitive that a ray meets: Vulkan's culling, the stand-in for shaders, and
 * the closest hit. Every kernel goes through here. */
#pragma once

#include "trace/intersect.h"

/* One ray's search for its hit. */
typedef struct {
    RlTraceResult *result;
    const RlTraceOptions *options;
    size_t position; /* In the batch. */
    uint32_t ray_flags;
    uint32_t instance, instance_flags; /* RL_NONE and 0 outside an instance. */
    float t_max;
    bool ended; /* It wanted any hit, and has one. */
} RlSearch;

static inline bool rl_search_culls_opacity(const RlSearch *search, bool opaque) {
    return search->ray_flags & (opaque ? RL_RAY_CULL_OPAQUE : RL_RAY_CULL_NO_OPAQUE);
}

static inline bool rl_search_decide(const RlSearch *search, RlHit *candidate) {
    const RlTraceOptions *options = search->options;
    return !options->decide || options->decide(search->position, candidate, options->decide_data);
}

static inline void rl_search_commit(RlSearch *search, const RlHit *hit) {
    search->result->found = true;
    search->result->hit = *hit;
    search->t_max = hit->t;
    search->ended = search->ray_flags & RL_RAY_TERMINATE_ON_FIRST_HIT;
}

/* `hit` comes from the triangle test, with its geometry and primitive added. True if it is now the
 * closest hit. */
bool rl_search_offer_triangle(RlSearch *search, RlHit *hit, uint32_t geometry_flags);

/* Tests the primitives of a leaf, whatever their kind, and counts them in `step`. */
void rl_search_leaf(RlSearch *search, const RlLocalRay *ray, const RlBlas *blas, const RlTree *tree,
                    const RlNode *leaf, RlStep *step);

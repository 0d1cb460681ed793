/* One ray against one or two triangles, without a branch. The operations and their order are those
 * of rl_triangle_test. */
#pragma once

#include "core/trace/tuned/space.h"

/* A value for each corner of RL_TRIANGLES_AT_ONCE triangles, which start four lanes apart. */
#ifdef __AVX2__
#define RL_TRIANGLES_AT_ONCE 2
typedef float RlCorners __attribute__((vector_size(32)));
#define rl_corners_load(first, second) _mm256_loadu2_m128(second, first)
#define rl_corners_turn(v) _mm256_permute_ps(v, _MM_SHUFFLE(3, 0, 2, 1))
#define rl_corners_min _mm256_min_ps
#define rl_corners_max _mm256_max_ps
#define rl_corners_below(a, b) rl_corners_signs(_mm256_cmp_ps(a, b, _CMP_LT_OQ))
#define rl_corners_signs(v) ((unsigned)_mm256_movemask_ps((__m256)(v)))
#else
#define RL_TRIANGLES_AT_ONCE 1
typedef RlFloat4 RlCorners;
#define rl_corners_load(first, second) rl_float4_load(first)
#define rl_corners_turn rl_float4_turn
#define rl_corners_min rl_float4_min
#define rl_corners_max rl_float4_max
#define rl_corners_below(a, b) rl_int4_signs((a) < (b))
#define rl_corners_signs rl_int4_signs
#endif

/* A triangle's results are in its first lane. */
typedef struct {
    RlCorners t, area, second_weight, third_weight;
    RlCorners clearance; /* Above 0 if the ray passes inside; 0 if that is too close to call. */
} RlCrossings;

/* A leaf's last triangle stands in for its own partner. */
RL_INLINE const RlPackedTriangle *rl_partner(const RlPackedTriangle *triangle) {
    return triangle + (triangle->remaining > 1);
}

RL_INLINE RlCorners rl_corners_from_origin(const RlSpace *space, const RlPackedTriangle *triangle,
                                           size_t axis) {
    return rl_corners_load(triangle->corners[axis], rl_partner(triangle)->corners[axis]) -
           space->origin[axis];
}

/* Returns the weight of each triangle's third corner, then its first's and its second's. */
RL_INLINE RlCorners rl_edge_weights(const RlSpace *space, const RlPackedTriangle *triangle,
                                    bool exact, RlCorners *z) {
    size_t kx = space->axes[0], ky = space->axes[1], kz = space->axes[2];
    RlCorners x = rl_corners_from_origin(space, triangle, kx);
    RlCorners y = rl_corners_from_origin(space, triangle, ky);
    *z = rl_corners_from_origin(space, triangle, kz);
    x -= space->direction[kx] * space->inverse[kz] * *z;
    y -= space->direction[ky] * space->inverse[kz] * *z;
    RlCorners next_x = rl_corners_turn(x), next_y = rl_corners_turn(y);
    return exact ? RL_EXACT_CROSS(x, next_y, y, next_x) : x * next_y - y * next_x;
}

/* False if the ray surely passes beside a triangle and its partner: each has weights of both
 * signs. */
RL_INLINE bool rl_may_cross_pair(const RlSpace *space, const RlPackedTriangle *triangle) {
    unsigned negative = 0, positive = 0;
#pragma GCC unroll 2
    for (size_t side = 0; side < 2; side += RL_TRIANGLES_AT_ONCE) {
        RlCorners z,
            weights = rl_edge_weights(space, side ? rl_partner(triangle) : triangle, false, &z);
        negative |= rl_corners_below(weights, (RlCorners){0}) << 4 * side;
        positive |= rl_corners_below((RlCorners){0}, weights) << 4 * side;
    }
    /* Adding 7 carries into a triangle's fourth bit if any of its three is set. */
    unsigned beside = ((negative & 0x77) + 0x77) & ((positive & 0x77) + 0x77);
    return ~beside & 0x88;
}

/* Returns a bit for the first lane of each triangle that is hit, or too close to call. */
RL_INLINE unsigned rl_cross_triangles(const RlSpace *space, float t_min, float t_max,
                                      const RlPackedTriangle *triangle, RlCrossings *out) {
    float scale = space->inverse[space->axes[2]];
    RlCorners z, third = rl_edge_weights(space, triangle, true, &z);
    RlCorners first = rl_corners_turn(third), second = rl_corners_turn(first);
    RlCorners depths = first * z, next = rl_corners_turn(depths);
    out->area = first + second + third;
    out->t = (depths + next + rl_corners_turn(next)) / out->area * scale;
    out->second_weight = second;
    out->third_weight = third;
    out->clearance = rl_corners_max(rl_corners_min(rl_corners_min(first, second), third),
                                    -rl_corners_max(rl_corners_max(first, second), third));
    unsigned lanes = triangle->remaining > 1 ? 0x11 : 0x01;
    return lanes & rl_corners_signs(((out->clearance > 0) & (out->t > t_min) & (out->t < t_max)) |
                                    (out->clearance == 0));
}

/* One ray in the space of one tree: RlLocalRay, in the form that vector tests load. */
#pragma once

#include "core/bvh/vector.h"
#include "core/trace/tuned/tuned.h"

#include <float.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

/* A ray's t_min and its negated t_max, so that narrowing either end is a maximum. */
typedef struct {
    _Alignas(32) RlFloat4 entry;
    RlFloat4 negated_leave;
} RlSpans;

/* The fourth lanes mean nothing. */
typedef struct {
    RlFloat4 origin, direction, inverse;
    RlInt4 near; /* Where the sides that it meets first start in a row of bounds: 0 or 4. */
    uint8_t axes[4];
} RlSpace;

RL_INLINE RlFloat4 rl_float4_turn(RlFloat4 v) {
    return __builtin_shufflevector(v, v, 1, 2, 0, 3);
}

/* Reads the float after the three too, but keeps it out of all arithmetic. */
RL_INLINE RlFloat4 rl_float3_load(const float *from) {
    RlFloat4 v = rl_float4_load(from);
    return __builtin_shufflevector(v, v, 0, 1, 2, 2);
}

RL_INLINE RlFloat4 rl_float4_abs(RlFloat4 v) {
    return (RlFloat4)((RlInt4)v & INT32_MAX);
}

/* As rl_local_ray_init, but it fills the space even when it fails. */
RL_INLINE bool rl_space_init(RlSpace *space, RlFloat4 origin, RlFloat4 direction) {
    static const uint8_t axes[3][4] = {{1, 2, 0}, {2, 0, 1}, {0, 1, 2}};
    RlFloat4 size = rl_float4_abs(direction), next = rl_float4_turn(size);
    RlFloat4 largest = rl_float4_max(size, rl_float4_max(next, rl_float4_turn(next)));
    space->origin = origin;
    space->direction = direction;
    space->inverse = 1 / direction;
    space->near = (RlInt4)direction >> 29 & 4;
    memcpy(space->axes, axes[__builtin_ctz(rl_int4_signs(size == largest) | 4)], 4);
    RlInt4 valid = (size <= FLT_MAX) & (rl_float4_abs(origin) <= FLT_MAX) & (largest > 0);
    return (rl_int4_signs(valid) & 7) == 7;
}

RL_INLINE RlFloat4 rl_columns_apply(const float columns[][3], const RlFloat4 *v) {
    return rl_float4_load(columns[0]) * (*v)[0] + rl_float4_load(columns[1]) * (*v)[1] +
           rl_float4_load(columns[2]) * (*v)[2];
}

RL_INLINE bool rl_space_enter(RlSpace *space, const RlSpace *outer,
                              const RlPackedInstance *instance) {
    RlFloat4 origin = rl_float3_load(instance->inverse[3]);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        origin += rl_float4_load(instance->inverse[axis]) * outer->origin[axis];
    return rl_space_init(space, origin, rl_columns_apply(instance->inverse, &outer->direction));
}

RL_INLINE bool rl_space_turn(RlSpace *space, const RlSpace *outer, const RlPackedTurnedBox *box) {
    return rl_space_init(space, rl_columns_apply(box->rotation, &outer->origin),
                         rl_columns_apply(box->rotation, &outer->direction));
}

static inline RlLocalRay rl_space_to_ray(const RlSpace *space, float t_min) {
    RlLocalRay ray;
    rl_local_ray_init(&ray, (const float *)&space->origin, (const float *)&space->direction, t_min);
    return ray;
}

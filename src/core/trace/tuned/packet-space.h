/* A packet's rays in the space of one tree, and the frustum that bounds them. */
#pragma once

#include "core/trace/tuned/lanes.h"

#include <float.h>

/* For one axis: the origin and the inverse that give the earliest entry into a slab, or
 * the latest exit. Rounding keeps the order of values, so no ray's own test can fall outside. */
typedef struct {
    RlFloat4 origin, scale;
} Extreme;

/* The rays that use it agree in `near` and `axes`. */
typedef struct {
    RlRayFloats origin[3], direction[3];
    RlRayFloats inverse[3];
    Extreme earliest[3], latest[3];
    size_t near[3],
        far[3]; /* Where the sides that they meet first and last start in a box's bounds. */
    unsigned axes[3];
    unsigned rays; /* Those that may use it. */
    const char *records;
} Space;

/* The least and the greatest of three values among some rays, in the first three lanes. */
RL_INLINE void find_range(const RlRayFloats values[3], unsigned rays, RlFloat4 *least,
                          RlFloat4 *greatest) {
    RlFloat4 lows[4], highs[4];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        RlFloats first = rl_floats_splat(values[axis].rays[rl_first_bit(rays)]);
        RlFloats low = first, high = first;
        RL_EACH_GROUP (g) {
            RlFloats value = rl_floats_select(rays, g, values[axis].groups[g], first);
            low = rl_floats_min(low, value);
            high = rl_floats_max(high, value);
        }
        lows[axis] = lows[3] = rl_floats_fold(low, false);
        highs[axis] = highs[3] = rl_floats_fold(high, true);
    }
    rl_float4_transpose(lows);
    rl_float4_transpose(highs);
    *least = rl_float4_min(rl_float4_min(lows[0], lows[1]), rl_float4_min(lows[2], lows[3]));
    *greatest = rl_float4_max(rl_float4_max(highs[0], highs[1]), rl_float4_max(highs[2], highs[3]));
}

RL_INLINE void find_frustum(Space *space, unsigned rays) {
    RlFloat4 origins[2], scales[2];
    find_range(space->origin, rays, &origins[0], &origins[1]);
    find_range(space->inverse, rays, &scales[0], &scales[1]);
    RlInt4 forwards = scales[0] > 0;
    Extreme earliest = {rl_float4_select(forwards, origins[1], origins[0]),
                        rl_float4_select(forwards, scales[0], scales[1])};
    Extreme latest = {rl_float4_select(forwards, origins[0], origins[1]),
                      rl_float4_select(forwards, scales[1], scales[0])};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        space->earliest[axis] = (Extreme){rl_float4_splat(earliest.origin[axis]),
                                          rl_float4_splat(earliest.scale[axis])};
        space->latest[axis] =
            (Extreme){rl_float4_splat(latest.origin[axis]), rl_float4_splat(latest.scale[axis])};
    }
}

/* Completes a space from its origins and directions. Drops invalid rays from `rays`, and returns
 * those that head the same way as the first valid one. */
RL_INLINE unsigned settle_space(Space *space, unsigned *rays) {
    unsigned valid = 0, backwards[3] = {0}, along_y = 0, along_z = 0;
    RL_EACH_GROUP (g) {
        RlFloats size[3], poison = {0};
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            RlFloats direction = space->direction[axis].groups[g];
            size[axis] = rl_floats_abs(direction);
            space->inverse[axis].groups[g] = 1 / direction;
            backwards[axis] |= rl_group_rays(g, rl_lanes_negative(direction));
            /* Zero, unless a value is not finite. */
            RlFloats origin = space->origin[axis].groups[g];
            poison = (RlFloats)((RlInts)poison | (RlInts)(direction * 0) | (RlInts)(origin * 0));
        }
        RlFloats larger = rl_floats_max(size[0], size[1]);
        valid |= rl_group_rays(g, rl_lanes_less(poison, rl_floats_max(larger, size[2])));
        along_y |= rl_group_rays(g, rl_lanes_less(size[0], size[1]));
        along_z |= rl_group_rays(g, rl_lanes_less(larger, size[2]));
    }
    *rays &= valid;
    unsigned alike = *rays, first = alike & -alike;
#pragma GCC unroll 3
    for (size_t axis = 0; axis < 3; axis++) {
        space->near[axis] = 8 * axis + (backwards[axis] & first ? 4 : 0);
        space->far[axis] = space->near[axis] ^ 4;
        alike &= backwards[axis] & first ? backwards[axis] : ~backwards[axis];
    }
    along_y &= ~along_z;
    unsigned largest = (along_z & first ? 2 : 0) | (along_y & first ? 1 : 0);
    space->axes[0] = (largest + 1) % 3;
    space->axes[1] = (largest + 2) % 3;
    space->axes[2] = largest;
    alike &= (along_z & first ? along_z : ~along_z) & (along_y & first ? along_y : ~along_y);
    space->rays = alike;
    if (alike)
        find_frustum(space, alike);
    return alike;
}

/* `shift` may be NULL. */
RL_INLINE void apply_columns(const float columns[][3], const float *shift, const Space *from,
                             Space *to) {
    const RlRayFloats *o = from->origin, *d = from->direction;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        float x = columns[0][row], y = columns[1][row], z = columns[2][row];
        RL_EACH_GROUP (g) {
            RlFloats start = shift ? shift[row] + x * o[0].groups[g] : x * o[0].groups[g];
            to->origin[row].groups[g] = start + y * o[1].groups[g] + z * o[2].groups[g];
            to->direction[row].groups[g] =
                x * d[0].groups[g] + y * d[1].groups[g] + z * d[2].groups[g];
        }
    }
}

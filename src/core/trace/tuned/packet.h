/* The state of a packet of rays. */
#pragma once

#include "core/trace/tuned/lanes.h"

#include <float.h>

/* Rays in the space of one tree. Those that use it agree in `near` and `axes`. */
typedef struct {
    RlFloats origin[3], direction[3];
    RlFloats negated_inverse[3];
    unsigned near[3]; /* Where the sides that they meet first start in a row of bounds. */
    unsigned axes[3];
    const char *records;
} Space;

typedef struct {
    Space spaces[2]; /* In a BLAS, and in the TLAS. */
    RlFloats t_min, t_max;
    RlInts masks;
    RlInts loops, instances, box_tests, box_hits, triangle_tests;
    const RlRayBatch *batch;
    size_t first; /* The position of its first ray in the batch. */
    RlPacketEntry *top;
    unsigned searching;    /* The rays that have not ended. */
    bool hides;            /* The options hide nodes. */
    RlInstanceCost *costs; /* NULL unless they are counted. */
    RlHitSearch search;    /* Lent to one ray at a time. */
} Packet;

RL_INLINE void push(Packet *packet, RlRef ref, unsigned rays) {
    *packet->top = (RlPacketEntry){ref, rays};
    packet->top += rays != 0;
}

RL_INLINE void add_loops(Packet *packet, RlRef ref, unsigned rays, int amount) {
    rl_ints_add(&packet->loops, rays, (uint32_t)amount);
    if (packet->costs && !(ref & RL_REF_OUTER))
        packet->costs[packet->search.instance].loops +=
            (uint64_t)((int64_t)amount * __builtin_popcount(rays));
}

/* Rays that head another way in the node's space take it up afterwards, and count it then. */
RL_INLINE void put_off(Packet *packet, RlRef ref, unsigned rays) {
    if (G_LIKELY(!rays))
        return;
    push(packet, ref, rays);
    add_loops(packet, ref, rays, -1);
}

/* Completes a space from its origins and directions. Drops invalid rays from `rays`, and returns
 * those that head the same way as the first valid one. */
RL_INLINE unsigned settle_space(Space *space, unsigned *rays) {
    RlFloats size[3], limit = rl_floats_splat(FLT_MAX);
    unsigned valid = *rays;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = rl_floats_abs(space->direction[axis]);
        space->negated_inverse[axis] = -1 / space->direction[axis];
        valid &= rl_lanes_at_most(size[axis], limit) &
                 rl_lanes_at_most(rl_floats_abs(space->origin[axis]), limit);
    }
    RlFloats larger = rl_floats_max(size[0], size[1]);
    valid &= rl_lanes_less(rl_floats_splat(0), rl_floats_max(larger, size[2]));
    *rays = valid;
    unsigned first = valid & -valid, alike = valid;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        unsigned backwards = rl_lanes_negative(space->direction[axis]);
        space->near[axis] = backwards & first ? 4 : 0;
        alike &= backwards & first ? backwards : ~backwards;
    }
    unsigned along_z = rl_lanes_less(larger, size[2]);
    unsigned along_y = rl_lanes_less(size[0], size[1]) & ~along_z;
    unsigned largest = (along_z & first ? 2 : 0) | (along_y & first ? 1 : 0);
    space->axes[0] = (largest + 1) % 3;
    space->axes[1] = (largest + 2) % 3;
    space->axes[2] = largest;
    return alike & (along_z & first ? along_z : ~along_z) & (along_y & first ? along_y : ~along_y);
}

RL_INLINE void apply_columns(const float columns[][3], const Space *from, Space *to) {
    const RlFloats *o = from->origin, *d = from->direction;
#pragma GCC unroll 3
    for (int row = 0; row < 3; row++) {
        float x = columns[0][row], y = columns[1][row], z = columns[2][row];
        to->origin[row] = x * o[0] + y * o[1] + z * o[2];
        to->direction[row] = x * d[0] + y * d[1] + z * d[2];
    }
}

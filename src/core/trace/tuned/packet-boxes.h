/* A packet's steps at box nodes. */
#pragma once

#include "core/trace/tuned/packet.h"

/* A node's children, with the rays that hit each and where they enter it. */
typedef struct {
    RlFloats entries[RL_MAX_CHILDREN];
    unsigned rays[RL_MAX_CHILDREN];
} Children;

RL_INLINE RlRef child_ref(const RlPackedBox *box, unsigned child) {
    return box[child / 4].children[child % 4];
}

/* The rays that visit child `a` before child `b`, if they hit both. */
RL_INLINE unsigned visit_first(const Children *children, unsigned a, unsigned b) {
    unsigned later_child_nearer =
        rl_lanes_less(children->entries[MAX(a, b)], children->entries[MIN(a, b)]);
    return a > b ? later_child_nearer : ~later_child_nearer;
}

/* Sweeps from the farthest child to the nearest, as one ray sees them. A ray that disagrees is left
 * out of an entry until its farther children are on the stack, and joins a later sweep. */
__attribute__((noinline)) static void push_several(Packet *packet, const RlPackedBox *box,
                                                   Children *children, unsigned hit,
                                                   unsigned guide) {
    unsigned order[RL_MAX_CHILDREN], count = 0;
    for (; hit; hit &= hit - 1) {
        unsigned child = rl_lanes_first(hit), place = count++;
        float key = children->entries[child][guide];
        for (; place > 0 && children->entries[order[place - 1]][guide] <= key; place--)
            order[place] = order[place - 1];
        order[place] = child;
    }
    unsigned left;
    do {
        left = 0;
        for (unsigned i = 0; i < count; i++) {
            unsigned child = order[i], waiting = 0;
            for (unsigned k = 0; k < count; k++)
                if (k != i)
                    waiting |= children->rays[order[k]] & visit_first(children, child, order[k]);
            push(packet, child_ref(box, child), children->rays[child] & ~waiting);
            left |= children->rays[child] &= waiting;
        }
    } while (left);
}

RL_INLINE void push_two(Packet *packet, const RlPackedBox *box, const Children *children,
                        unsigned a, unsigned b) {
    unsigned b_first = rl_lanes_less(children->entries[b], children->entries[a]);
    unsigned both = children->rays[a] & children->rays[b];
    /* With no ray for `b` first, `a` goes on top in one piece; with none for `a`, below. */
    unsigned below = both & ~b_first ? both & b_first : children->rays[a];
    push(packet, child_ref(box, a), below);
    push(packet, child_ref(box, b), children->rays[b]);
    push(packet, child_ref(box, a), children->rays[a] & ~below);
}

/* Returns the children that are still hit. */
static inline unsigned drop_hidden(Packet *packet, const RlPackedBox *box, const Children *children,
                                   unsigned hit) {
    unsigned hidden = rl_ray_batch_hidden_children(packet->batch, box);
    for (unsigned rest = hit & hidden; rest; rest &= rest - 1)
        rl_ints_add(&packet->box_hits, children->rays[rl_lanes_first(rest)], UINT32_MAX);
    return hit & ~hidden;
}

RL_INLINE void take_up_box(Packet *packet, const Space *space, const RlPackedBox *box, RlRef ref,
                           unsigned rays, unsigned width) {
    unsigned hit = 0;
#pragma GCC unroll 8
    for (unsigned child = 0; child < width; child++)
        rl_prefetch_record(space->records + (size_t)2 * child_ref(box, child));
    Children children;
    RlInts box_hits = packet->box_hits;
    const float *near[3], *far[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        near[axis] = box->bounds[axis] + space->near[axis];
        far[axis] = box->bounds[axis] + (space->near[axis] ^ 4);
    }
#pragma GCC unroll 8
    for (unsigned child = 0; child < width; child++) {
        RlFloats entry = packet->t_min, leave = packet->t_max;
        size_t at = child / 4 * sizeof *box / sizeof(float) + child % 4;
        /* Both factors are negated, so that a bound is an operand that can come from memory. */
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            RlFloats origin = space->origin[axis], scale = space->negated_inverse[axis];
            entry = rl_floats_max((origin - near[axis][at]) * scale, entry);
            leave = rl_floats_min((origin - far[axis][at]) * scale, leave);
        }
        unsigned hitting = rl_lanes_at_most(entry, leave * RL_SLAB_MARGIN) & rays;
        children.entries[child] = entry;
        children.rays[child] = hitting;
        hit |= (unsigned)(hitting != 0) << child;
        rl_ints_add(&box_hits, hitting, 1);
    }
    packet->box_hits = box_hits;
    if (G_UNLIKELY(packet->hides) && (packet->batch->target.is_blas || ref & RL_REF_OUTER))
        hit = drop_hidden(packet, box, &children, hit);
    if (!hit)
        return;
    unsigned first = rl_lanes_first(hit), others = hit & (hit - 1);
    if (!others)
        push(packet, child_ref(box, first), children.rays[first]);
    else if (!(others & (others - 1)))
        push_two(packet, box, &children, first, rl_lanes_first(others));
    else
        push_several(packet, box, &children, hit, rl_lanes_first(rays));
}

static inline void take_up_turned_box(Packet *packet, const Space *space,
                                      const RlPackedTurnedBox *box, RlRef ref, unsigned rays) {
    Space turned;
    turned.records = space->records;
    apply_columns(box->rotation, space, &turned);
    unsigned valid = rays, alike = settle_space(&turned, &valid);
    put_off(packet, ref, valid & ~alike);
    rl_ints_add(&packet->box_tests, rays & (alike | ~valid), box->halves->count);
    take_up_box(packet, &turned, box->halves, ref, alike, 8);
}

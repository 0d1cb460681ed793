/* Which children of a box node a ray visits, and in what order. */
#pragma once

#include "core/trace/trace.h"

typedef struct {
    uint32_t count;
    uint32_t children[RL_MAX_CHILDREN];
    float keys[RL_MAX_CHILDREN]; /* Rising. */
} RlVisits;

static inline bool rl_node_is_hidden(const uint64_t *hidden, uint32_t node) {
    return hidden && hidden[node / 64] >> node % 64 & 1;
}

/* Adds a child whose box the ray crosses over `span`, after those that it ties with. */
static inline void rl_visits_add(RlVisits *visits, RlChildOrder order, uint32_t child,
                                 const float span[2]) {
    float key = span[0];
    if (order != RL_ORDER_CLOSEST)
        key = order == RL_ORDER_MIDPOINT ? span[0] * 0.5F + span[1] * 0.5F : span[0] - span[1];
    uint32_t place = visits->count++;
    for (; place > 0 && visits->keys[place - 1] > key; place--) {
        visits->keys[place] = visits->keys[place - 1];
        visits->children[place] = visits->children[place - 1];
    }
    visits->keys[place] = key;
    visits->children[place] = child;
}

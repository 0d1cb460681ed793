/* Sets of a tree's nodes: those that are hidden, or selected. A set is an immutable GBytes with the
 * layout of RlTraceOptions.hidden, and NULL is the empty set. Returned sets are new references. */
#pragma once

#include "core/bvh/tree.h"

/* Bits to change, which start as `copied`. */
uint64_t *rl_node_bits_new(const RlTree *tree, GBytes *copied);
/* Takes `bits`. */
GBytes *rl_node_bits_freeze(const RlTree *tree, uint64_t *bits);

static inline const uint64_t *rl_node_bits(GBytes *set) {
    return set ? g_bytes_get_data(set, NULL) : NULL;
}

static inline bool rl_node_bit(const uint64_t *bits, uint32_t node) {
    return bits && (bits[node / 64] >> node % 64 & 1);
}

static inline void rl_node_bit_set(uint64_t *bits, uint32_t node, bool value) {
    uint64_t bit = UINT64_C(1) << node % 64;
    bits[node / 64] = value ? bits[node / 64] | bit : bits[node / 64] & ~bit;
}

/* Whether the node or one above it is in the set. */
bool rl_node_bits_cover(const RlTree *tree, const uint64_t *bits, uint32_t node);

/* RL_NONE gives the empty set. */
GBytes *rl_node_set_of(const RlTree *tree, uint32_t node);
uint32_t rl_node_set_count(GBytes *set);
/* The first member that is not below `from` in number; RL_NONE if there is none. */
uint32_t rl_node_set_next(GBytes *set, uint32_t from);

/* The leaves that `hidden` does not cover. */
GBytes *rl_node_set_visible_leaves(const RlTree *tree, GBytes *hidden);

/* What is hidden after hiding `nodes` as well. */
GBytes *rl_node_set_hide(const RlTree *tree, GBytes *hidden, GBytes *nodes);
/* After showing `nodes` with all below them, and nothing else that was hidden. */
GBytes *rl_node_set_show(const RlTree *tree, GBytes *hidden, GBytes *nodes);
/* After hiding everything but `nodes`. */
GBytes *rl_node_set_isolate(const RlTree *tree, GBytes *nodes);

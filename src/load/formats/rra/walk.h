/* A driver's box nodes, walked into a tree. */
#pragma once

#include "core/bvh/tree.h"
#include "load/formats/rra/header.h"

static inline uint32_t rl_rra_pointer_type(const RlRraHeader *header, uint32_t pointer) {
    return pointer & (rl_rra_header_is_wide(header) ? 15U : 7U);
}

static inline uint64_t rl_rra_pointer_offset(const RlRraHeader *header, uint32_t pointer) {
    return (uint64_t)(pointer - rl_rra_pointer_type(header, pointer)) << 3;
}

/* The bytes of a node, or an error that names the pointer. */
const uint8_t *rl_rra_node_bytes(const RlRraStructure *structure, uint32_t pointer, size_t size,
                                 GError **error);

/* Returns a finished tree whose leaves are still to be read: each has its node pointer in `first`.
 * A structure without leaves gives a tree with no nodes. */
RlTree *rl_rra_walk(const RlRraStructure *structure, GError **error);

/* Gives a tree from rl_rra_walk room for its leaves' contents. */
bool rl_rra_tree_allocate_items(RlTree *tree, uint32_t count, GError **error);

/* Hands the tree to its structure, whose bounds become the root's box unless that is rotated. */
void rl_rra_tree_attach(RlTree *tree, RlStructure *structure);

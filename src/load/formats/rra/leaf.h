/* The primitives in a leaf of a BLAS: a triangle node, a procedural node, or a run of pairs in
 * RT IP 3.1's compressed packets. */
#pragma once

#include "load/formats/rra/header.h"

enum { RL_RRA_MAX_LEAF_PRIMITIVES = 128 };

typedef struct {
    uint32_t geometry, primitive;
    float values[9]; /* A triangle's corners in the application's order, or a box. */
} RlRraPrimitive;

typedef struct {
    uint32_t count;
    RlRraPrimitive primitives[RL_RRA_MAX_LEAF_PRIMITIVES];
} RlRraLeaf;

/* `pointer` is that of a leaf which rl_rra_walk found. */
bool rl_rra_leaf_read(const RlRraStructure *structure, uint32_t pointer, RlRraLeaf *leaf,
                      GError **error);

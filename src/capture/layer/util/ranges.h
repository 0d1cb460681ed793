/* Address ranges that may overlap, with changes and searches in logarithmic time: a treap in
 * which each node knows the highest end below it. The caller owns the nodes and the locking. */
#pragma once

#include <stdint.h>

typedef struct RlRange {
    uint64_t start, end; /* `end` is one past the last address. */
    uint64_t highest_end;
    struct RlRange *left, *right;
} RlRange;

/* Both return the new root. */
RlRange *rl_ranges_insert(RlRange *root, RlRange *range);
RlRange *rl_ranges_remove(RlRange *root, RlRange *range);

/* Of the ranges that share an address with this one, the one that reaches furthest; or NULL. */
RlRange *rl_ranges_find(RlRange *root, uint64_t start, uint64_t end);

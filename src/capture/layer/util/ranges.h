/* Address ranges that may overlap, with changes and searches in logarithmic time: a treap in
 * which each node knows the highest end below it. The caller owns the nodes and the locking. */
#pragma once

#include <stdint.h>

typedef struct RlAddressRange {
    uint64_t start, end; /* `end` is one past the last address. */
    uint64_t highest_end;
    struct RlAddressRange *left, *right;
} RlAddressRange;

/* Both return the new root. */
RlAddressRange *rl_ranges_insert(RlAddressRange *root, RlAddressRange *range);
RlAddressRange *rl_ranges_remove(RlAddressRange *root, RlAddressRange *range);

/* Of the ranges that share an address with this one, the one that reaches furthest; or NULL. */
RlAddressRange *rl_ranges_find(RlAddressRange *root, uint64_t start, uint64_t end);

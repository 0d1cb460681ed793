/* Comparisons for qsort and bsearch, and the search for a bound, which the C library lacks. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* -1, 0 or 1, for two numbers of any type. */
#define RL_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* The first index `i` below `count` for which `condition` holds, or else `count`. The condition
 * must hold for every later index too. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `i` is a name being declared */
#define RL_BINARY_SEARCH(i, count, condition)                                                      \
    ({                                                                                             \
        size_t low_ = 0;                                                                           \
        for (size_t high_ = (count); low_ < high_;) {                                              \
            size_t i = low_ + (high_ - low_) / 2;                                                  \
            if (condition)                                                                         \
                high_ = i;                                                                         \
            else                                                                                   \
                low_ = i + 1;                                                                      \
        }                                                                                          \
        low_;                                                                                      \
    })
/* NOLINTEND(bugprone-macro-parentheses) */

static inline int rl_order_u32(const void *left, const void *right) {
    return RL_ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

static inline int rl_order_u64(const void *left, const void *right) {
    return RL_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

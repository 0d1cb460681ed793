/* Comparisons for qsort and bsearch. */
#pragma once

#include <stdint.h>

/* -1, 0 or 1, for two numbers of any type. */
#define RL_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static inline int rl_order_u32(const void *left, const void *right) {
    return RL_ORDER(*(const uint32_t *)left, *(const uint32_t *)right);
}

static inline int rl_order_u64(const void *left, const void *right) {
    return RL_ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

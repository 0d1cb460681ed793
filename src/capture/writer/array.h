/* A growable array. Running out of memory leaves it as it was. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start it from zero, and free its items with `free`. */
#define RL_ARRAY(Type)                                                                             \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

/* Raises the capacity to at least `wanted`. `items` is the address of the pointer to them. */
bool rl_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

/* An array that grows with the input. Unlike GArray, it reports running out of memory. */
#pragma once

#include "base/error.h"

typedef struct {
    void *items; /* Whoever takes them over frees them with g_free. */
    size_t count, capacity, item_size;
    const char *what; /* Completes "not enough memory for ...". */
} RlVector;

#define RL_VECTOR(Type, description) ((RlVector){.item_size = sizeof(Type), .what = (description)})

/* Makes room for `count` more items. */
bool rl_vector_reserve(RlVector *vector, size_t count, GError **error);
/* Adds `count` zeroed items and returns the first, which stays put until the vector next grows.
 * Returns NULL only on failure, also for a count of 0, and leaves the vector as it was. */
void *rl_vector_extend(RlVector *vector, size_t count, GError **error);
bool rl_vector_append(RlVector *vector, const void *items, size_t count, GError **error);

/* Frees the items; the vector can be used again. */
void rl_vector_clear(RlVector *vector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlVector, rl_vector_clear)

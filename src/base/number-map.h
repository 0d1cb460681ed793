/* A hash table from numbers to numbers. Unlike GHashTable, it reports running out of memory.
 * Start it from zero. */
#pragma once

#include "base/error.h"

#include <raylens/types.h>

typedef struct {
    struct RlNumberSlot *slots;
    size_t count, capacity;
} RlNumberMap;

/* The place of the key's value, which is RL_NONE for a new key and must then be set. NULL on
 * failure. To look up something larger than a number, start at its hash, and try the next key for
 * as long as the value stands for something else. */
uint32_t *rl_number_map_entry(RlNumberMap *map, uint64_t key, GError **error);
/* `value` must not be RL_NONE. */
bool rl_number_map_set(RlNumberMap *map, uint64_t key, uint32_t value, GError **error);
/* The same, but a key that has a value keeps it. */
bool rl_number_map_add(RlNumberMap *map, uint64_t key, uint32_t value, GError **error);
/* RL_NONE if the key was never set. */
uint32_t rl_number_map_get(const RlNumberMap *map, uint64_t key);

void rl_number_map_clear(RlNumberMap *map);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlNumberMap, rl_number_map_clear)

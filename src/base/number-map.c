#include "base/number-map.h"

#include "base/random.h"

#include <string.h>

enum { LEAST_CAPACITY = 16 }; /* A power of two, as every capacity is. */

typedef struct RlNumberSlot {
    uint64_t key;
    uint32_t value; /* RL_NONE in a free slot. */
} Slot;

/* The key's slot, or the free one where it belongs. */
static Slot *find_slot(const RlNumberMap *map, uint64_t key) {
    size_t mask = map->capacity - 1, place = rl_mix64(key) & mask;
    while (map->slots[place].value != RL_NONE && map->slots[place].key != key)
        place = (place + 1) & mask;
    return &map->slots[place];
}

static bool grow(RlNumberMap *map, GError **error) {
    RlNumberMap larger = {.count = map->count, .capacity = MAX(map->capacity * 2, LEAST_CAPACITY)};
    larger.slots = rl_try_new(Slot, larger.capacity, "a lookup table", error);
    if (!larger.slots)
        return false;
    memset(larger.slots, 0xFF, larger.capacity * sizeof(Slot));
    for (size_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value != RL_NONE)
            *find_slot(&larger, map->slots[i].key) = map->slots[i];
    g_free(map->slots);
    *map = larger;
    return true;
}

uint32_t *rl_number_map_entry(RlNumberMap *map, uint64_t key, GError **error) {
    if (map->count >= map->capacity / 4 * 3 && !grow(map, error))
        return NULL;
    Slot *slot = find_slot(map, key);
    map->count += slot->value == RL_NONE;
    slot->key = key;
    return &slot->value;
}

bool rl_number_map_set(RlNumberMap *map, uint64_t key, uint32_t value, GError **error) {
    uint32_t *entry = rl_number_map_entry(map, key, error);
    if (entry)
        *entry = value;
    return entry != NULL;
}

bool rl_number_map_add(RlNumberMap *map, uint64_t key, uint32_t value, GError **error) {
    return rl_number_map_get(map, key) != RL_NONE || rl_number_map_set(map, key, value, error);
}

uint32_t rl_number_map_get(const RlNumberMap *map, uint64_t key) {
    return map->slots ? find_slot(map, key)->value : RL_NONE;
}

void rl_number_map_clear(RlNumberMap *map) {
    g_free(map->slots);
    *map = (RlNumberMap){0};
}

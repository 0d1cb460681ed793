#include "capture/layer/util/hash-map.h"

#include "capture/layer/util/array.h"

static size_t home_of(const RlHashMap *table, uint64_t key) {
    return (size_t)(((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15)) >> 32) &
           (table->capacity - 1);
}

/* The key's slot, or the empty one where it would go. */
static RlHashSlot *find(const RlHashMap *table, uint64_t key) {
    size_t at = home_of(table, key);
    while (table->slots[at].key && table->slots[at].key != key)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

static bool make_room(RlHashMap *table) {
    if (table->count * 2 < table->capacity)
        return true;
    size_t old_capacity = table->capacity, capacity = RL_MAX(old_capacity * 2, 8);
    RlHashSlot *old = table->slots, *slots = rl_allocate(capacity, sizeof *slots);
    if (!slots)
        return false;
    table->slots = slots;
    table->capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *find(table, old[i].key) = old[i];
    free(old);
    return true;
}

void *rl_hash_map_get(RlHashMap *table, uint64_t key) {
    pthread_rwlock_rdlock(&table->lock);
    void *value = table->count ? find(table, key)->value : NULL;
    pthread_rwlock_unlock(&table->lock);
    return value;
}

bool rl_hash_map_add(RlHashMap *table, uint64_t key, void *value) {
    pthread_rwlock_wrlock(&table->lock);
    RlHashSlot *slot = key && make_room(table) ? find(table, key) : NULL;
    bool added = slot && !slot->key;
    if (added) {
        *slot = (RlHashSlot){key, value};
        table->count++;
    } else if (slot) {
        slot->twins++;
    }
    pthread_rwlock_unlock(&table->lock);
    return added;
}

void *rl_hash_map_obtain(RlHashMap *table, uint64_t key, size_t size) {
    void *value = rl_hash_map_get(table, key);
    if (value || !(value = rl_allocate(1, size)) || rl_hash_map_add(table, key, value))
        return value;
    free(value);
    return NULL;
}

/* Moves later entries of the run back, so that no search stops early at the hole. */
static void close_hole(RlHashMap *table, size_t hole) {
    size_t mask = table->capacity - 1;
    for (size_t at = (hole + 1) & mask; table->slots[at].key; at = (at + 1) & mask) {
        if (((at - home_of(table, table->slots[at].key)) & mask) >= ((at - hole) & mask)) {
            table->slots[hole] = table->slots[at];
            hole = at;
        }
    }
    table->slots[hole] = (RlHashSlot){0};
}

void *rl_hash_map_remove(RlHashMap *table, uint64_t key) {
    pthread_rwlock_wrlock(&table->lock);
    RlHashSlot *slot = table->count ? find(table, key) : NULL;
    void *value = NULL;
    if (slot && slot->twins) {
        slot->twins--;
    } else if (slot && slot->key) {
        value = slot->value;
        close_hole(table, (size_t)(slot - table->slots));
        table->count--;
    }
    pthread_rwlock_unlock(&table->lock);
    return value;
}

void rl_hash_map_visit(RlHashMap *table, void (*visit)(void *value, void *data), void *data) {
    pthread_rwlock_rdlock(&table->lock);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            visit(table->slots[i].value, data);
    pthread_rwlock_unlock(&table->lock);
}

void rl_hash_map_clear(RlHashMap *table, void (*release)(void *value)) {
    pthread_rwlock_wrlock(&table->lock);
    RlHashSlot *slots = table->slots;
    size_t capacity = table->capacity;
    table->slots = NULL;
    table->count = table->capacity = 0;
    pthread_rwlock_unlock(&table->lock);
    for (size_t i = 0; release && i < capacity; i++)
        if (slots[i].key)
            release(slots[i].value);
    free(slots);
}

/* A hash table from Vulkan handles to our objects, safe to use from any thread. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Handles are pointers or integers, depending on their type and the platform. */
#define RL_KEY(handle) ((uint64_t)(handle))

typedef struct {
    uint64_t key;
    void *value;
    size_t twins; /* Further objects with this handle: a driver may give equal ones the same. */
} RlHashSlot;

/* Starts from zero, which is glibc's and musl's initial state of the lock. */
typedef struct {
    pthread_rwlock_t lock;
    RlHashSlot *slots;
    size_t count, capacity;
} RlHashMap;

void *rl_hash_map_get(RlHashMap *table, uint64_t key);
/* The key is not 0. False if there is no memory, or the key is present already. It then keeps its
 * first value until it has been removed as often as it was added. */
bool rl_hash_map_add(RlHashMap *table, uint64_t key, void *value);
/* The key's value, which is `size` new zero bytes if it had none. NULL if there is no memory. */
void *rl_hash_map_obtain(RlHashMap *table, uint64_t key, size_t size);
/* Returns the value if that has left the table, or else NULL. */
void *rl_hash_map_remove(RlHashMap *table, uint64_t key);
/* `visit` must not use the table. */
void rl_hash_map_visit(RlHashMap *table, void (*visit)(void *value, void *data), void *data);
/* Empties the table, then releases each value. `release` may be NULL. */
void rl_hash_map_clear(RlHashMap *table, void (*release)(void *value));

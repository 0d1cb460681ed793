#include "base/vector.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

enum { LEAST_CAPACITY = 8 };

static bool make_room(RlVector *vector, size_t count, GError **error) {
    if (vector->items && count <= vector->capacity - vector->count)
        return true;
    size_t needed = count <= SIZE_MAX - vector->count ? vector->count + count : SIZE_MAX;
    size_t capacity = MAX(MAX(needed, vector->capacity * 2), LEAST_CAPACITY);
    void *items = g_try_realloc_n(vector->items, capacity, vector->item_size);
    if (!items) {
        rl_report_no_memory(capacity, vector->item_size, vector->what, error);
        return false;
    }
    vector->items = items;
    vector->capacity = capacity;
    return true;
}

void *rl_vector_extend(RlVector *vector, size_t count, GError **error) {
    if (!make_room(vector, count, error))
        return NULL;
    char *added = (char *)vector->items + vector->count * vector->item_size;
    vector->count += count;
    return memset(added, 0, count * vector->item_size);
}

bool rl_vector_append(RlVector *vector, const void *items, size_t count, GError **error) {
    void *added = rl_vector_extend(vector, count, error);
    if (added && count > 0)
        memcpy(added, items, count * vector->item_size);
    return added != NULL;
}

void rl_vector_clear(RlVector *vector) {
    g_clear_pointer(&vector->items, g_free);
    vector->count = vector->capacity = 0;
}

#include "base/vector.h"

#include "capture/writer/array.h"

#include <stdint.h>
#include <string.h>

bool rl_vector_reserve(RlVector *vector, size_t count, GError **error) {
    size_t needed = count <= SIZE_MAX - vector->count ? vector->count + count : SIZE_MAX;
    if ((vector->items && needed <= vector->capacity) ||
        rl_array_grow(&vector->items, &vector->capacity, needed, vector->item_size))
        return true;
    rl_report_no_memory(MAX(needed, vector->capacity), vector->item_size, vector->what, error);
    return false;
}

void *rl_vector_extend(RlVector *vector, size_t count, GError **error) {
    if (!rl_vector_reserve(vector, count, error))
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

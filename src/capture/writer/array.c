#include "capture/writer/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_BYTES = 64 };

bool rl_array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity + *capacity / 2 + LEAST_BYTES / item_size + 1;
    grown = wanted > grown ? wanted : grown;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = grown <= PTRDIFF_MAX / item_size ? realloc(memory, grown * item_size) : NULL;
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}

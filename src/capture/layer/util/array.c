#include "capture/layer/util/array.h"

#include "capture/layer/util/report.h"

#include <string.h>

static void report_no_memory(void) {
    rl_report_warning("The layer ran out of memory, so parts of the capture may be missing.");
}

bool rl_array_grow_zeroed(void *items, size_t *capacity, size_t wanted, size_t item_size) {
    size_t before = *capacity;
    if (!rl_array_grow(items, capacity, wanted, item_size)) {
        report_no_memory();
        return false;
    }
    char *memory;
    memcpy(&memory, items, sizeof memory);
    memset(memory + before * item_size, 0, (*capacity - before) * item_size);
    return true;
}

void *rl_allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        report_no_memory();
    return memory;
}

void *rl_duplicate(const void *data, size_t count, size_t size) {
    void *copy = rl_allocate(count, size);
    if (copy && count)
        memcpy(copy, data, count * size);
    return copy;
}

RlText *rl_text_new(const char *chars) {
    if (!chars)
        return NULL;
    size_t size = strlen(chars) + 1;
    RlText *text = rl_allocate(1, sizeof *text + size);
    if (text)
        memcpy(text->chars, chars, size);
    return text;
}

void rl_text_unref(RlText *text) {
    if (text && rl_ref_release(&text->references))
        free(text);
}

#include "capture/writer/buffer.h"

#include <stdlib.h>

static bool make_room(RlBuffer *buffer, size_t count, size_t stride) {
    size_t needed = buffer->count + count * stride;
    return count <= (SIZE_MAX - buffer->count) / stride &&
           ((buffer->items && needed <= buffer->capacity) ||
            rl_array_grow(&buffer->items, &buffer->capacity, needed, 1));
}

uint8_t *rl_buffer_extend(RlBuffer *buffer, size_t count, size_t stride) {
    if (buffer->failed || !make_room(buffer, count, stride)) {
        buffer->failed = true;
        return NULL;
    }
    uint8_t *start = buffer->items + buffer->count;
    buffer->count += count * stride;
    return start;
}

void rl_buffer_append(RlBuffer *buffer, const void *bytes, size_t size) {
    uint8_t *room = size ? rl_buffer_extend(buffer, size, 1) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

void rl_buffer_put_u32(RlBuffer *buffer, uint32_t value) {
    uint8_t *room = rl_buffer_extend(buffer, 1, sizeof value);
    if (room)
        rl_store_u32(room, value);
}

void rl_buffer_put_u64(RlBuffer *buffer, uint64_t value) {
    uint8_t *room = rl_buffer_extend(buffer, 1, sizeof value);
    if (room)
        rl_store_u64(room, value);
}

void rl_buffer_clear(RlBuffer *buffer) {
    free(buffer->items);
    *buffer = (RlBuffer){0};
}

void rl_buffer_put_floats(RlBuffer *buffer, const float *values, size_t count) {
    uint8_t *room = rl_buffer_extend(buffer, count, sizeof *values);
    if (room)
        rl_store_words(room, values, count);
}

void rl_buffer_put_text(RlBuffer *buffer, const char *text) {
    size_t start = rl_buffer_begin_record(buffer);
    rl_buffer_append(buffer, text, text ? strlen(text) : 0);
    rl_buffer_end_record(buffer, start);
}

size_t rl_buffer_begin_record(RlBuffer *buffer) {
    rl_buffer_put_u32(buffer, 0);
    return buffer->count;
}

void rl_buffer_end_record(RlBuffer *buffer, size_t start) {
    if (buffer->count - start > UINT32_MAX)
        buffer->failed = true;
    if (!buffer->failed)
        rl_store_u32(buffer->items + start - sizeof(uint32_t), (uint32_t)(buffer->count - start));
}

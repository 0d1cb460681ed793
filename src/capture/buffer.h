/* A growing run of little-endian bytes. Once memory runs out it is marked as failed and ignores
 * further writes, so a caller can write a whole record and check once. Start it from zero. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} RlBuffer;

/* Adds room for `count` records, not zeroed, and returns the first; NULL on failure. */
uint8_t *rl_buffer_extend(RlBuffer *buffer, size_t count, size_t stride);
void rl_buffer_append(RlBuffer *buffer, const void *bytes, size_t size);
void rl_buffer_put_u32(RlBuffer *buffer, uint32_t value);
void rl_buffer_put_u64(RlBuffer *buffer, uint64_t value);
void rl_buffer_clear(RlBuffer *buffer);

static inline void rl_store_u32(uint8_t *bytes, uint32_t value) {
    const uint8_t ordered[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                                (uint8_t)(value >> 24)};
    memcpy(bytes, ordered, sizeof ordered);
}

static inline void rl_store_u64(uint8_t *bytes, uint64_t value) {
    rl_store_u32(bytes, (uint32_t)value);
    rl_store_u32(bytes + 4, (uint32_t)(value >> 32));
}

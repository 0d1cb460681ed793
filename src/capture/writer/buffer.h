/* An array of little-endian bytes. Once memory runs out it is marked as failed and ignores
 * further writes, so a caller can write a whole record and check once. Start it from zero. */
#pragma once

#include "capture/writer/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    RL_ARRAY(uint8_t);
    bool failed;
} RlBuffer;

/* Adds room for `count` records, not zeroed, and returns the first; NULL on failure. */
uint8_t *rl_buffer_extend(RlBuffer *buffer, size_t count, size_t stride);
void rl_buffer_append(RlBuffer *buffer, const void *bytes, size_t size);
void rl_buffer_put_u32(RlBuffer *buffer, uint32_t value);
void rl_buffer_put_u64(RlBuffer *buffer, uint64_t value);
void rl_buffer_put_floats(RlBuffer *buffer, const float *values, size_t count);
/* Its length as a u32, then its bytes. NULL is written as "". */
void rl_buffer_put_text(RlBuffer *buffer, const char *text);
/* What is written between these two is preceded by its size, as a u32. */
size_t rl_buffer_begin_record(RlBuffer *buffer);
void rl_buffer_end_record(RlBuffer *buffer, size_t start);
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

/* Stores 32-bit values of any type, from memory of any alignment. */
static inline void rl_store_words(uint8_t *bytes, const void *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)words + i * sizeof word, sizeof word);
        rl_store_u32(bytes + i * sizeof word, word);
    }
}

/* The bounds-checked reader that every byte of a capture passes through. Little-endian, and
 * indifferent to alignment. The first failure is kept and later reads give zeros, so a parser can
 * read a whole record and check once. */
#pragma once

#include "base/error.h"
#include "base/little-endian.h"

typedef struct {
    const uint8_t *data;
    size_t size, position;
    const char *what; /* Names the bytes in the error; a static string. */
    bool failed;
    size_t failed_at;
} RlReader;

static inline RlReader rl_reader(const void *data, size_t size, const char *what) {
    return (RlReader){.data = data, .size = size, .what = what};
}

static inline RlReader rl_reader_for_bytes(GBytes *bytes, const char *what) {
    return rl_reader(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), what);
}

/* A failed reader no longer advances, so it has nothing left, and loops over it end. */
static inline size_t rl_reader_left(const RlReader *reader) {
    return reader->failed ? 0 : reader->size - reader->position;
}

static inline void rl_reader_fail(RlReader *reader, size_t at) {
    if (!reader->failed)
        reader->failed_at = at;
    reader->failed = true;
}

static inline void rl_reader_seek(RlReader *reader, uint64_t position) {
    if (position > reader->size)
        rl_reader_fail(reader, (size_t)position);
    else
        reader->position = (size_t)position;
}

/* Steps over `count` records and returns the first, or NULL if they are not all there. */
static inline const uint8_t *rl_reader_take(RlReader *reader, uint64_t count, size_t stride) {
    /* Divide: the count comes from the file, so a product can wrap. */
    if (reader->failed || count > rl_reader_left(reader) / stride) {
        rl_reader_fail(reader, reader->position);
        return NULL;
    }
    const uint8_t *start = reader->data ? reader->data + reader->position : (const uint8_t *)"";
    reader->position += (size_t)count * stride;
    return start;
}

static inline bool rl_reader_check(const RlReader *reader, GError **error) {
    return !reader->failed || rl_fail(error, RL_ERROR_FORMAT,
                                      "%s is cut short: it has %zu bytes, and needs more at %zu",
                                      reader->what, reader->size, reader->failed_at);
}

static inline uint8_t rl_read_u8(RlReader *reader) {
    const uint8_t *bytes = rl_reader_take(reader, 1, 1);
    return bytes ? bytes[0] : 0;
}

static inline uint16_t rl_read_u16(RlReader *reader) {
    const uint8_t *bytes = rl_reader_take(reader, 1, 2);
    return bytes ? rl_load_u16(bytes) : 0;
}

static inline uint32_t rl_read_u32(RlReader *reader) {
    const uint8_t *bytes = rl_reader_take(reader, 1, 4);
    return bytes ? rl_load_u32(bytes) : 0;
}

static inline uint64_t rl_read_u64(RlReader *reader) {
    const uint8_t *bytes = rl_reader_take(reader, 1, 8);
    return bytes ? rl_load_u64(bytes) : 0;
}

static inline float rl_read_f32(RlReader *reader) {
    return rl_float_from_bits(rl_read_u32(reader));
}

static inline void rl_read_floats(RlReader *reader, float *out, size_t count) {
    const uint8_t *bytes = rl_reader_take(reader, count, 4);
    for (size_t i = 0; i < count; i++)
        out[i] = bytes ? rl_load_f32(bytes + i * 4) : 0;
}

/* Little-endian numbers at any alignment. The caller checks that the bytes are there. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* Of up to 8 bytes. */
static inline uint64_t rl_load_unsigned(const void *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return GUINT64_FROM_LE(value);
}

static inline uint16_t rl_load_u16(const void *bytes) {
    return (uint16_t)rl_load_unsigned(bytes, 2);
}

static inline uint32_t rl_load_u32(const void *bytes) {
    return (uint32_t)rl_load_unsigned(bytes, 4);
}

static inline uint64_t rl_load_u64(const void *bytes) {
    return rl_load_unsigned(bytes, 8);
}

static inline float rl_float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double rl_double_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float rl_load_f32(const void *bytes) {
    return rl_float_from_bits(rl_load_u32(bytes));
}

static inline void rl_load_floats(const void *bytes, float *out, size_t count) {
    for (size_t i = 0; i < count; i++)
        out[i] = rl_load_f32((const uint8_t *)bytes + i * 4);
}

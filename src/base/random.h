/* Seeded random numbers that are the same on every machine, and cheap to seed for each launch. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} RlRandom;

/* The SplitMix64 finaliser: also a good hash of an index. */
static inline uint64_t rl_mix64(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline RlRandom rl_random_seed(uint64_t seed) {
    return (RlRandom){rl_mix64(seed)};
}

static inline uint64_t rl_random_next(RlRandom *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return rl_mix64(random->state);
}

/* From 0 up to, but not including, 1. */
static inline float rl_random_float(RlRandom *random) {
    return (float)(rl_random_next(random) >> 40) * 0x1p-24F;
}

static inline float rl_random_range(RlRandom *random, float low, float high) {
    return low + (high - low) * rl_random_float(random);
}

static inline uint32_t rl_random_below(RlRandom *random, uint32_t limit) {
    return (uint32_t)(((rl_random_next(random) >> 32) * limit) >> 32);
}

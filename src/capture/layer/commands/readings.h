/* What the GPU tells us about one command: the first bytes of the command's block. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t ticks[2]; /* Before and after. */
    uint64_t compacted_size;
    uint64_t log_address; /* This and the next two are from RlLogControl, after the command. */
    uint32_t log_capacity, log_cursor;
    uint32_t size[3]; /* Of an indirect dispatch. */
    uint32_t padding[3];
} RlReadings;

_Static_assert(sizeof(RlReadings) % 16 == 0, "the inputs that follow are aligned");

typedef struct {
    float tick_ns;
    uint32_t bits; /* 0 if the command was not timed. */
} RlClock;

/* 0 if it is not known. */
static inline uint64_t rl_elapsed_ns(const RlReadings *readings, RlClock clock) {
    if (!readings || !clock.bits)
        return 0;
    uint64_t ticks = (readings->ticks[1] - readings->ticks[0]) & UINT64_MAX >> (64 - clock.bits);
    double time = (double)ticks * clock.tick_ns;
    /* A clock that was reset in between gives a span that no command takes. */
    return time < 1e15 ? (uint64_t)time : 0;
}

#include "capture/writer/launch-sort.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

RlLaunchEntry *rl_sort_by_launch(RlLaunchEntry *entries, RlLaunchEntry *spare, size_t count) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= entries[i].launch;
    for (uint32_t shift = 0; shift < 32 && bits >> shift; shift += DIGIT_BITS) {
        uint32_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(entries[i].launch >> shift) % DIGITS + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(entries[i].launch >> shift) % DIGITS]++] = entries[i];
        RlLaunchEntry *sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

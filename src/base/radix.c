#include "base/radix.h"

#include <string.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

bool rl_radix_sort(const RlKeyedRows *list, bool descending, RlJob *job, GError **error) {
    uint64_t varying = 0, flip = descending ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < list->count; i++)
        varying |= list->keys[i] ^ list->keys[0];
    while (varying) {
        if (!rl_job_check(job, error))
            return false;
        int shift = __builtin_ctzll(varying);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        uint32_t starts[DIGITS + 1] = {0};
        for (uint32_t i = 0; i < list->count; i++)
            starts[((list->keys[i] ^ flip) >> shift) % DIGITS + 1]++;
        for (int digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < list->count; i++) {
            uint32_t to = starts[((list->keys[i] ^ flip) >> shift) % DIGITS]++;
            list->spare_keys[to] = list->keys[i];
            list->spare_rows[to] = list->rows[i];
        }
        memcpy(list->keys, list->spare_keys, list->count * sizeof(uint64_t));
        memcpy(list->rows, list->spare_rows, list->count * sizeof(uint32_t));
    }
    return true;
}

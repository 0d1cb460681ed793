#include "compare/pairing.h"

#include "base/random.h"

#include <string.h>

typedef struct {
    uint64_t key;
    RlSide side;
    uint32_t index;
} Entry;

void rl_pairing_init(RlPairing *pairing, uint32_t before_count, uint32_t after_count) {
    *pairing = (RlPairing){.counts = {before_count, after_count}};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        size_t slots = (size_t)pairing->counts[side] + 1;
        pairing->partners[side] = memset(g_new(uint32_t, slots), 0xFF, slots * sizeof(uint32_t));
    }
}

void rl_pairing_clear(RlPairing *pairing) {
    for (RlSide side = 0; side < RL_SIDES; side++)
        g_clear_pointer(&pairing->partners[side], g_free);
}

static int by_key(const void *left, const void *right) {
    uint64_t a = ((const Entry *)left)->key, b = ((const Entry *)right)->key;
    return (a > b) - (a < b);
}

void rl_pairing_round(RlPairing *pairing, RlKeyFunc key, const void *data, bool only_unique) {
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (RlSide side = 0; side < RL_SIDES; side++)
        for (uint32_t i = 0; i < pairing->counts[side]; i++) {
            Entry entry = {pairing->partners[side][i] == RL_NONE ? key(side, i, data) : 0, side, i};
            if (entry.key)
                g_array_append_val(list, entry);
        }
    g_array_sort(list, by_key); /* It is stable, so a run has its old items first, in order. */
    const Entry *entries = (const Entry *)list->data;
    for (guint start = 0, end = 0; start < list->len; start = end) {
        guint old = 0;
        for (; end < list->len && entries[end].key == entries[start].key; end++)
            old += entries[end].side == RL_BEFORE;
        guint pairs = only_unique && end - start > 2 ? 0 : MIN(old, end - start - old);
        for (guint i = 0; i < pairs; i++) {
            uint32_t before = entries[start + i].index, after = entries[start + old + i].index;
            pairing->partners[RL_BEFORE][before] = after;
            pairing->partners[RL_AFTER][after] = before;
        }
    }
}

uint64_t rl_key_join(uint64_t first, uint64_t second) {
    uint64_t key = rl_mix64(rl_mix64(first + 1) + second);
    return key ? key : 1;
}

uint64_t rl_key_of_text(const char *text) {
    uint64_t key = text != NULL;
    for (; text && *text; text++)
        key = rl_key_join(key, (unsigned char)*text);
    return key;
}

#include "analyze/compare/pairing.h"

#include "base/random.h"
#include "capture/writer/order.h"

#include <stdlib.h>
#include <string.h>

struct RlKeyedItem {
    uint64_t key;
    RlSide side;
    uint32_t index;
};

bool rl_pairing_init(RlPairing *pairing, uint32_t before_count, uint32_t after_count,
                     GError **error) {
    *pairing = (RlPairing){.counts = {before_count, after_count}};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        pairing->partners[side] =
            rl_try_new(uint32_t, pairing->counts[side], "a comparison", error);
        if (!pairing->partners[side])
            return false;
        memset(pairing->partners[side], 0xFF, pairing->counts[side] * sizeof(uint32_t));
    }
    pairing->items =
        rl_try_new(RlKeyedItem, (size_t)before_count + after_count, "a comparison", error);
    return pairing->items != NULL;
}

void rl_pairing_clear(RlPairing *pairing) {
    for (RlSide side = 0; side < RL_SIDES; side++)
        g_clear_pointer(&pairing->partners[side], g_free);
    g_clear_pointer(&pairing->items, g_free);
}

/* A run of one key has its old items first, and both sides in their order. */
static int by_key(const void *left, const void *right) {
    const RlKeyedItem *a = left, *b = right;
    if (a->key != b->key)
        return RL_ORDER(a->key, b->key);
    return a->side != b->side ? RL_ORDER(a->side, b->side) : RL_ORDER(a->index, b->index);
}

static size_t list_singles(RlPairing *pairing, RlKeyFunc key, const void *data) {
    size_t count = 0;
    for (RlSide side = 0; side < RL_SIDES; side++)
        for (uint32_t i = 0; i < pairing->counts[side]; i++) {
            uint64_t own = pairing->partners[side][i] == RL_NONE ? key(side, i, data) : 0;
            if (own)
                pairing->items[count++] = (RlKeyedItem){own, side, i};
        }
    return count;
}

/* Returns how many items it left single for having a choice. Those are then first in the list. */
static size_t pair_equal_keys(RlPairing *pairing, size_t count, bool only_unique) {
    RlKeyedItem *items = pairing->items;
    size_t undecided = 0;
    qsort(items, count, sizeof *items, by_key);
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t old = 0;
        for (; end < count && items[end].key == items[start].key; end++)
            old += items[end].side == RL_BEFORE;
        size_t pairs = MIN(old, end - start - old);
        if (pairs && only_unique && end - start > 2) {
            memmove(items + undecided, items + start, (end - start) * sizeof *items);
            undecided += end - start;
            continue;
        }
        for (size_t i = 0; i < pairs; i++) {
            uint32_t before = items[start + i].index, after = items[start + old + i].index;
            pairing->partners[RL_BEFORE][before] = after;
            pairing->partners[RL_AFTER][after] = before;
        }
    }
    return undecided;
}

void rl_pairing_round(RlPairing *pairing, RlKeyFunc key, const void *data, bool only_unique) {
    pair_equal_keys(pairing, list_singles(pairing, key, data), only_unique);
}

static double finite_or_zero(double value) {
    return isfinite(value) ? value : 0;
}

/* Items pair up within the cells of ever coarser grids, which takes a sort for each grid where a
 * search for the nearest takes quadratic time. Of a size's shifted grids, one has no wall between
 * any two items that are much nearer than its cells are wide. */
void rl_pairing_round_nearest(RlPairing *pairing, RlKeyFunc key, RlPlaceFunc place,
                              const void *data) {
    enum { SIZES = 18, SHIFTS = 5 };
    RlKeyedItem *items = pairing->items;
    size_t count = pair_equal_keys(pairing, list_singles(pairing, key, data), true);
    double reach = 0;
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            double offset = finite_or_zero(place(items[i].side, items[i].index, data)[axis]) -
                            finite_or_zero(place(items->side, items->index, data)[axis]);
            reach = fmax(reach, fabs(offset));
        }
    for (int grid = 0; count > 0 && reach > 0 && grid < SIZES * SHIFTS; grid++) {
        double cell = ldexp(reach, grid / SHIFTS + 3 - SIZES);
        double shift = (double)(grid % SHIFTS) / SHIFTS;
        size_t singles = 0;
        for (size_t i = 0; i < count; i++) {
            RlKeyedItem item = items[i];
            if (pairing->partners[item.side][item.index] != RL_NONE)
                continue;
            item.key = key(item.side, item.index, data);
            const double *at = place(item.side, item.index, data);
            for (int axis = 0; axis < 3; axis++) {
                double number = floor(finite_or_zero(at[axis]) / cell + shift);
                item.key = rl_key_join(item.key, (uint64_t)(int64_t)fmod(number, 0x1p62));
            }
            items[singles++] = item;
        }
        count = singles;
        pair_equal_keys(pairing, count, false);
    }
    if (count > 0)
        rl_pairing_round(pairing, key, data, false);
}

uint64_t rl_key_join(uint64_t first, uint64_t second) {
    uint64_t key = rl_mix64(rl_mix64(first + 1) + second);
    return key ? key : 1;
}

uint64_t rl_key_join_floats(uint64_t key, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        float value = values[i] + 0.0F; /* Minus zero becomes zero. */
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        key = rl_key_join(key, bits);
    }
    return key;
}

uint64_t rl_key_of_text(const char *text) {
    uint64_t key = text != NULL;
    for (; text && *text; text++)
        key = rl_key_join(key, (unsigned char)*text);
    return key;
}

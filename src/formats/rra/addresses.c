#include "formats/rra/addresses.h"

#include "formats/rra/layout.h"

#include <raylens/types.h>

GArray *rl_rra_addresses_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(RlRraAddress));
}

void rl_rra_addresses_add(GArray *addresses, uint64_t address, uint32_t index) {
    RlRraAddress entry = {address & RL_RRA_ADDRESS_MASK, index};
    g_array_append_val(addresses, entry);
}

static int by_address(const void *left, const void *right) {
    const RlRraAddress *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

void rl_rra_addresses_sort(GArray *addresses) {
    g_array_sort(addresses, by_address); /* Stable. */
}

guint rl_rra_addresses_position(const GArray *addresses, uint64_t address) {
    const RlRraAddress *entries = (const RlRraAddress *)addresses->data;
    address &= RL_RRA_ADDRESS_MASK;
    guint low = 0;
    for (guint span = addresses->len; span > 0;) {
        guint half = span / 2;
        bool before = entries[low + half].address < address;
        low += before ? half + 1 : 0;
        span = before ? span - half - 1 : half;
    }
    return low;
}

uint32_t rl_rra_addresses_find(const GArray *addresses, uint64_t address) {
    guint position = rl_rra_addresses_position(addresses, address);
    if (position == addresses->len)
        return RL_NONE;
    const RlRraAddress *entry = &g_array_index(addresses, RlRraAddress, position);
    return entry->address == (address & RL_RRA_ADDRESS_MASK) ? entry->index : RL_NONE;
}

#include "load/formats/rra/addresses.h"

#include "capture/writer/order.h"
#include "load/formats/rra/layout.h"

#include <raylens/types.h>
#include <stdlib.h>

bool rl_rra_addresses_add(RlVector *addresses, uint64_t address, uint32_t index, GError **error) {
    RlRraAddress entry = {address & RL_RRA_ADDRESS_MASK, index, (uint32_t)addresses->count};
    return rl_vector_append(addresses, &entry, 1, error);
}

static int by_address(const void *left, const void *right) {
    const RlRraAddress *a = left, *b = right;
    return a->address != b->address ? RL_ORDER(a->address, b->address)
                                    : RL_ORDER(a->order, b->order);
}

void rl_rra_addresses_sort(RlVector *addresses) {
    if (addresses->count > 1)
        qsort(addresses->items, addresses->count, sizeof(RlRraAddress), by_address);
}

size_t rl_rra_addresses_position(const RlVector *addresses, uint64_t address) {
    const RlRraAddress *entries = addresses->items;
    address &= RL_RRA_ADDRESS_MASK;
    return RL_BINARY_SEARCH(i, addresses->count, entries[i].address >= address);
}

uint32_t rl_rra_addresses_find(const RlVector *addresses, uint64_t address) {
    size_t position = rl_rra_addresses_position(addresses, address);
    if (position == addresses->count)
        return RL_NONE;
    const RlRraAddress *entry = (const RlRraAddress *)addresses->items + position;
    return entry->address == (address & RL_RRA_ADDRESS_MASK) ? entry->index : RL_NONE;
}

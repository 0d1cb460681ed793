/* Finds structures by GPU address. */
#pragma once

#include "base/vector.h"

#include <stdint.h>

typedef struct {
    uint64_t address;
    uint32_t index;
    uint32_t order; /* In which it was added. */
} RlRraAddress;

/* Add to such a vector, sort it, then look up from any thread. */
#define RL_RRA_ADDRESSES RL_VECTOR(RlRraAddress, "addresses")
bool rl_rra_addresses_add(RlVector *addresses, uint64_t address, uint32_t index, GError **error);
void rl_rra_addresses_sort(RlVector *addresses);

/* Compares the low 48 bits. Of equal addresses the first added wins. RL_NONE if there is none. */
uint32_t rl_rra_addresses_find(const RlVector *addresses, uint64_t address);
/* The place in the vector of the first entry at or after an address. */
size_t rl_rra_addresses_position(const RlVector *addresses, uint64_t address);

/* Finds structures by GPU address. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    uint64_t address;
    uint32_t index;
} RlRraAddress;

/* Add to an array from rl_rra_addresses_new, sort it, then look up from any thread. */
GArray *rl_rra_addresses_new(void);
void rl_rra_addresses_add(GArray *addresses, uint64_t address, uint32_t index);
void rl_rra_addresses_sort(GArray *addresses);
/* Compares the low 48 bits. Of equal addresses the first added wins. RL_NONE if there is none. */
uint32_t rl_rra_addresses_find(const GArray *addresses, uint64_t address);
/* The place in the array of the first entry at or after an address. */
guint rl_rra_addresses_position(const GArray *addresses, uint64_t address);

#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t launch, position;
} RlLaunchEntry;

/* A radix sort, which keeps each launch's entries in order. `spare` has room for as many. Returns
 * whichever of the two ends up holding the result. */
RlLaunchEntry *rl_sort_by_launch(RlLaunchEntry *entries, RlLaunchEntry *spare, size_t count);

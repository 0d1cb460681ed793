/* A ray on its way through the stream, and the queues in which such rays wait. */
#pragma once

#include "core/trace/tuned/space.h"

enum { RAYS_IN_FLIGHT = 32 }; /* More would not stay in the first-level cache. */

/* Arrays of two are for a BLAS, and then for the TLAS. */
typedef struct {
    _Alignas(RL_CACHE_LINE) RlSpans range;
    const char *next; /* The record that it takes up next, plus twice its queue's number. */
    RlRef *top;       /* Just past the last entry of its stack. */
    const char *records[2];
    RlCounters counters;
    RlSpace spaces[2];
    RlRef *bottom;
    uint32_t mask;
    RlHitSearch search;
    RlCounters on_entry; /* To the instance, while its cost is being counted. */
} Flight;

/* The rays that wait for one kind of node. */
typedef struct {
    Flight **flights;
    size_t count;
    unsigned number;
} Queue;

RL_INLINE const void *record_of(Queue queue, size_t i) {
    return queue.flights[i]->next - (size_t)2 * queue.number;
}

RL_INLINE const RlSpace *space_of(Queue queue, size_t i) {
    return &queue.flights[i]->spaces[queue.number / RL_REF_OUTER];
}

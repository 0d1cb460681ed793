/* Rays that wait to be written, and their encoding as columns. Start a queue from zero. */
#pragma once

#include "capture/writer/buffer.h"
#include "capture/writer/launch-sort.h"
#include "capture/writer/rlcap.h"

typedef struct {
    uint32_t words[RL_RLCAP_COLUMNS];
    uint32_t first_verdict;
} RlQueuedRay;

typedef struct {
    RlBuffer rays;     /* RlQueuedRay */
    RlBuffer verdicts; /* As the file stores them. */
    RlBuffer order;    /* Room for sorting. */
    uint32_t count, last_launch;
    bool out_of_order;
} RlRayQueue;

/* False when memory runs out. */
bool rl_ray_queue_push(RlRayQueue *queue, const RlRayRecord *ray);
/* Whether to write the queue out before pushing a ray of `launch`. */
bool rl_ray_queue_is_due(const RlRayQueue *queue, uint32_t launch);

/* The rays by launch, and then in the order they came; NULL without memory. */
const RlLaunchEntry *rl_ray_queue_sort(RlRayQueue *queue);

/* Writes the data of a chunk for `count` rays, at least one, to the empty `out`. It spoils their
 * launches, so each ray is encoded once. */
void rl_ray_queue_encode(RlRayQueue *queue, const RlLaunchEntry *order, uint32_t count,
                         RlBuffer *out);

void rl_ray_queue_empty(RlRayQueue *queue);
void rl_ray_queue_clear(RlRayQueue *queue);

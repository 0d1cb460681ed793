/* A pass over all rays of a dispatch, a block at a time, on the job's threads. */
#pragma once

#include "analyze/frame/analysis.h"

/* Rays to replay in one call: their results stay in the cache, and fit on the stack. */
#define RL_REPLAY_BATCH 512U

/* `worker` is below rl_job_threads. Blocks of one walk never share a launch, and one with no
 * rays may be left out. */
typedef bool (*RlBlockFunc)(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                            GError **error);

typedef struct {
    const char *stage; /* For the job's progress. */
    RlBlockFunc visit;
    bool (*wanted)(uint32_t number, void *data); /* Optional: spares reading a block. */
    void *data;
    uint64_t lost_launches; /* Out: those of blocks that were damaged, which are passed over. */
} RlWalk;

bool rl_walk_dispatch(const RlDispatch *dispatch, RlWalk *walk, RlJob *job, GError **error);

/* Spreads work on many structures of very different sizes over the threads. */
#pragma once

#include "base/vector.h"
#include "core/model/capture.h"

typedef struct {
    RlTarget target;
    uint64_t size; /* The units by which its work advances the progress. */
} RlOrder;

/* `threads` is the job to use inside the structure. */
typedef bool (*RlOrderFunc)(RlTarget target, RlJob *threads, RlJob *progress, void *data,
                            GError **error);

#define RL_ORDERS RL_VECTOR(RlOrder, "a list of structures")

/* Runs `work` for each of the RL_ORDERS, which it sorts, as one stage of the job. */
bool rl_schedule_orders(RlVector *orders, const char *stage, RlOrderFunc work, void *data,
                        RlJob *job, GError **error);

/* How well a dispatch's rays fill waves. A wave takes as many steps as its longest ray has loops,
 * and a lane is useful while its own ray still runs. docs/rays.md has the whole model. */
#pragma once

#include "analyze/frame/launches.h"

typedef enum {
    RL_WAVES_RECORDED, /* By the rays' own wave ids. */
    RL_WAVES_TILES,    /* 8x4 or 8x8 launches. */
    RL_WAVES_LINEAR,   /* Consecutive launch indices. */
    RL_WAVES_BY_DIRECTION,
    RL_WAVES_BY_HIT_GROUP,
    RL_WAVE_ORDER_COUNT,
} RlWaveOrder;

typedef struct {
    RlWaveOrder order;
    uint32_t lanes; /* In each wave. */
    uint64_t waves;
    uint64_t steps; /* The sum of each wave's largest loop count. */
    uint64_t loops; /* The sum of all loop counts. */
    RlProvenance source;
} RlWaveUse;

/* From 0 to 1; NaN if no step was taken. */
double rl_wave_use_share(const RlWaveUse *use);

/* A row for each order that applies, in waves of 32 and then 64; none if there are no loops. */
typedef struct {
    unsigned count;
    RlWaveUse rows[2 * RL_WAVE_ORDER_COUNT];
} RlDivergence;

/* Each thread holds one band of launches at a time. The result does not depend on their number. */
bool rl_divergence(RlAnalysis *analysis, uint32_t dispatch, RlCounterChoice choice,
                   RlDivergence *out, RlJob *job, GError **error);

/* The locations that Back and Forward move through. */
#pragma once

#include "analyze/frame/location.h"

enum { RL_HISTORY_LENGTH = 200 };

typedef struct {
    RlLocation places[RL_HISTORY_LENGTH];
    int count, at;
} RlHistory;

void rl_history_reset(RlHistory *history, RlLocation start);
RlLocation *rl_history_current(RlHistory *history);
/* Drops what lay ahead, unless `place` is the current one. */
void rl_history_push(RlHistory *history, RlLocation place);
/* `step` is -1 for Back and 1 for Forward. */
bool rl_history_can_move(const RlHistory *history, int step);
void rl_history_move(RlHistory *history, int step);

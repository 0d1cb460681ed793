/* What each structure holds, in the order in which the GPU runs things. Under the layer's lock. */
#pragma once

#include "layer/commands/op.h"

/* Builds and dispatches are numbered together, from 1. */
uint64_t rl_history_next(void);
uint64_t rl_history_last(void);

/* `recording` is the id of the recording that the op is part of, or 0. */
void rl_history_apply(const RlOp *op, uint64_t recording);
void rl_history_destroy(RlStructureObject *structure);

/* The present build of each structure. */
const RlBuilds *rl_history_live(void);

/* The dispatches of a file: their metadata now, and a source that decodes their rays later. */
#pragma once

#include "load/formats/rra/chunks.h"
#include "load/formats/rra/extras.h"
#include "load/formats/rra/names.h"

typedef struct {
    RlContainer *container;
    const RlRraChunks *metadata, *tokens; /* Dispatch N has the Nth of each. */
    const RlRraHeaders *headers;
    RlRraNames *names;
    const RlRraExtras *extras; /* Or NULL. */
} RlRraDispatchParts;

/* The capture already has its system information, which decides the names of the calls. */
bool rl_rra_dispatches_load(const RlRraDispatchParts *parts, RlCapture *capture, RlJob *job,
                            GError **error);

/* The .rra captures of AMD's drivers and Mesa RADV. */
#pragma once

#include "load/formats/container.h"
#include "load/formats/load.h"

/* Whether the container holds a .rra file's chunks. */
bool rl_rra_recognise(const RlContainer *container);

/* Returns a finished capture, whose `path` is left to the caller. */
RlCapture *rl_rra_load(RlContainer *container, RlLoadDepth depth, RlJob *job, GError **error);

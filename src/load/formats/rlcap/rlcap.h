/* The captures of Raylens itself. docs/format.md is the specification. */
#pragma once

#include "load/formats/container.h"
#include "load/formats/load.h"

/* Whether the container holds a .rlcap file's chunks. */
bool rl_rlcap_recognise(const RlContainer *container);

/* Returns a finished capture, whose `path` is left to the caller. */
RlCapture *rl_rlcap_load(RlContainer *container, RlLoadDepth depth, RlJob *job, GError **error);

/* Finds the first thing that an update changes and may not. Readers see for themselves which of a
 * BLAS's primitives became active, since they get the positions of the last full build. */
#pragma once

#include "capture/layer/objects/structures.h"

/* Compares the descriptions, which the host has for every update. Either may be NULL. */
RlUpdateCheck rl_check_update_inputs(const RlInputs *source, const RlInputs *update);
/* Compares indices and null instances with those of the last full build, if both can be read. */
RlUpdateCheck rl_check_update_contents(RlBuildContents full, RlBuildContents update);

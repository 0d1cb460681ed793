/* The BLASes that have ended, without their contents, so that a capture can name one that a TLAS
 * still refers to. The newest are kept, and all that TLASes refer to. */
#pragma once

#include "capture/layer/objects/structures.h"

/* Both under the layer's lock. */
void rl_dead_blases_add(const RlBuild *build);
const RlBuilds *rl_dead_blases(void);

/* Forgets some once they have grown, and the uses of addresses that nothing is at. It is for the
 * one thread that may save a capture, without the layer's lock. */
void rl_dead_blases_prune(void);

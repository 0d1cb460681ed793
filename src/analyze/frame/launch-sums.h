/* Sums a dispatch's rays. For this folder only; launches.h remembers the results. */
#pragma once

#include "analyze/frame/launches.h"
#include "analyze/frame/pass.h"

/* Adds its visitor to a pass over that dispatch, and runs it. Without `per_launch` the map has its
 * totals and no arrays. */
RlLaunchMap *rl_launch_map_compute(RlPass *pass, const RlAnalysis *analysis, uint32_t dispatch,
                                   bool per_launch, RlJob *job, GError **error);

size_t rl_launch_map_bytes(uint32_t launches);

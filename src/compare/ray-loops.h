/* The loops of a dispatch's single rays, where a launch map has only their sum for each launch. */
#pragma once

#include "analysis/launches.h"

/* Why the totals leave out some or all of the rays, as a clause; NULL if they do not. */
const char *rl_why_incomplete(const RlDispatch *dispatch, const RlDispatchTotals *totals);

/* Over the rays that were counted; 0 without rays, and NaN if the loops are unknown. */
double rl_loops_per_ray(const RlDispatchTotals *totals);

/* The 99th percentile by nearest rank, of replayed or of recorded counts; 0 without rays. */
bool rl_ray_loops_percentile_99(RlAnalysis *analysis, uint32_t dispatch, bool replay,
                                uint32_t *loops, RlJob *job, GError **error);

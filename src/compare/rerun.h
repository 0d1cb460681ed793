/* Traces a dispatch's rays on any scene. Recorded hits are indices into one scene only, so here a
 * ray turns down as many candidates as its shaders did, whichever they are, and accepts the rest.
 */
#pragma once

#include "analysis/analysis.h"

typedef struct {
    uint64_t rays, loops, any_hit_calls;
    /* By rl_capture_target's position. A TLAS has the loops that are in none of its BLASes. */
    RlInstanceCost *structures;
} RlRerun;

/* `tlases` gives the scene's TLAS for each one that the rays name, or RL_NONE to leave those rays
 * out. NULL keeps the numbers. */
bool rl_rerun(const RlDispatch *dispatch, const RlTracer *tracer, const uint32_t *tlases,
              RlRerun *rerun, RlJob *job, GError **error);
void rl_rerun_clear(RlRerun *rerun);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRerun, rl_rerun_clear)

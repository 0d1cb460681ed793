/* Traces a dispatch's rays on any scene. */
#pragma once

#include "analysis/analysis.h"

/* Recorded hits are indices into one scene only, so they cannot decide on non-opaque and procedural
 * candidates as they do in a replay. */
typedef enum {
    RL_REJECT_AS_MANY, /* As many as the ray's shaders did, whichever they are. */
    RL_REJECT_NONE,    /* This depends on nothing but the ray's arguments. */
} RlRejection;

typedef struct {
    uint64_t rays, loops, any_hit_calls;
    bool rejected; /* Without any, both rules give these figures. */
    /* By rl_capture_target's position. A TLAS has the loops that are in none of its BLASes. */
    RlInstanceCost *structures;
} RlRerun;

/* `tlases` gives the scene's TLAS for each one that the rays name, or RL_NONE to leave those rays
 * out. NULL keeps the numbers. */
bool rl_rerun(const RlDispatch *dispatch, const RlTracer *tracer, const uint32_t *tlases,
              RlRejection rule, RlRerun *rerun, RlJob *job, GError **error);
void rl_rerun_clear(RlRerun *rerun);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRerun, rl_rerun_clear)

/* Which TLASes the advice is about: those that rays traced, and not last frame's or a spare one. */
#pragma once

#include "analyze/frame/analysis.h"

typedef struct {
    /* Rays traced it. Where no ray names a TLAS, the frame's live ones stand in. */
    bool in_scope;
    bool traced;            /* It is in scope, unless the frame is known to have no rays. */
    uint32_t last_dispatch; /* The last that is known to have traced it, or RL_NONE. */
    uint32_t next;          /* The next version of its object that is in scope, or RL_NONE. */
} RlTlasScope;

/* One for each TLAS. Free the result with g_free. */
RlTlasScope *rl_scope_new(RlAnalysis *analysis, RlJob *job, GError **error);
/* The same, as if the capture had no dispatches. */
RlTlasScope *rl_scope_without_rays(const RlCapture *capture, GError **error);

/* Whether it stands for its object among those in scope. */
static inline bool rl_scope_counts(const RlTlasScope *scope) {
    return scope->in_scope && scope->next == RL_NONE;
}

/* The instance in the same slot of the TLAS's next version in scope, if it places the same BLAS. */
const RlInstance *rl_scope_next_instance(const RlTlasScope *scope, const RlCapture *capture,
                                         uint32_t tlas, uint32_t slot);

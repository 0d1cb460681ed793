/* Which TLASes the frame's rays traced, and which is the main one. */
#pragma once

#include "analyze/frame/launches.h"

typedef struct {
    /* The one whose rays take most loops, or with no rays the live one with most triangles.
     * RL_NONE in a capture with no TLAS. */
    uint32_t main;
    bool complete;      /* Every dispatch has been counted. */
    bool traced;        /* Some ray names a TLAS. */
    bool exhaustive;    /* No ray is absent or of an unknown TLAS, so 0 rays means not traced. */
    RlTlasUse tlases[]; /* By index. */
} RlTlasUsage;

/* Counts every dispatch first. The answer lives as long as the analysis. */
const RlTlasUsage *rl_tlas_usage(RlAnalysis *analysis, RlJob *job, GError **error);
/* From the dispatches that are counted by now. `capture` may be an outline, and `analysis` NULL.
 * Free it with g_free. */
RlTlasUsage *rl_tlas_usage_peek(const RlCapture *capture, RlAnalysis *analysis, GError **error);

/* The usage's `main`, without reading a ray where there is no choice. */
bool rl_main_tlas(RlAnalysis *analysis, uint32_t *tlas, RlJob *job, GError **error);

/* All TLASes in the order to list them: the main one, the others that rays traced by their loops,
 * the live ones, and the rest. Free it with g_free. */
uint32_t *rl_tlas_usage_order(const RlTlasUsage *usage, const RlCapture *capture, GError **error);

/* Whether rays traced others and none is known to have traced this one. */
static inline bool rl_tlas_is_untraced(const RlTlasUsage *usage, uint32_t tlas) {
    return usage->complete && usage->traced && usage->tlases[tlas].rays == 0;
}

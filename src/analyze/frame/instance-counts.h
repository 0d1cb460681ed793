/* How often the frame places each BLAS. Last frame's TLAS and earlier versions repeat this frame's
 * instances, so they count only for a BLAS that has no other. */
#pragma once

#include "analyze/frame/analysis.h"

typedef struct {
    bool *in_use;         /* By TLAS: it is live, and rays traced it unless they traced none. */
    uint64_t instances[]; /* By BLAS. */
} RlInstanceCounts;

/* It lives as long as the analysis. */
const RlInstanceCounts *rl_instance_counts(RlAnalysis *analysis, RlJob *job, GError **error);

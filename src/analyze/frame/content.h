/* What is in a BLAS as rays see it, apart from names, addresses and how vertices are indexed. */
#pragma once

#include "core/model/capture.h"

/* One for each BLAS; 0 where the contents are not known. Free them with g_free. */
uint64_t *rl_content_hashes(const RlCapture *capture, RlJob *job, GError **error);

bool rl_same_content(const RlBlas *a, const RlBlas *b);

/* Whether `compacted` can be believed. RADV's files never set it, so where a build allows
 * compaction, false needs a compacted size or a recorded build to back it. */
static inline bool rl_compaction_is_known(const RlBuildInfo *build) {
    return build->compacted || !(build->flags & RL_BUILD_ALLOW_COMPACTION) ||
           build->compacted_size || build->sequence || build->full_builds;
}

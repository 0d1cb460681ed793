/* The words for a build's place in the life of its object. */
#pragma once

#include "analyze/frame/tlas-usage.h"

const char *rl_build_end_name(RlBuildEnd end);

/* "live", "earlier version", "destroyed" and so on. */
const char *rl_object_state_name(const RlCapture *capture, RlTarget target);

/* What a list shows beside a structure: "main", "not traced", or a state other than "live". NULL if
 * there is nothing to say. `usage` may be NULL. */
const char *rl_structure_remark(const RlCapture *capture, const RlTlasUsage *usage,
                                RlTarget target);

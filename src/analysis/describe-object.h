/* The words for a build's place in the life of its object. */
#pragma once

#include "analysis/properties.h"

/* "live", "earlier version", "destroyed" and so on. */
const char *rl_object_state_name(const RlCapture *capture, RlTarget target);

/* What a list shows beside a structure: "main", "not traced", or a state other than "live". NULL if
 * there is nothing to say. `usage` may be NULL. */
const char *rl_structure_remark(const RlCapture *capture, const RlTlasUsage *usage,
                                RlTarget target);

/* Adds rows for its state, its other builds, its end and its last use, as far as they are known. */
void rl_describe_object(RlProperties *properties, const RlCapture *capture, RlTarget target);

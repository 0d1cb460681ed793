/* The figures of a what-if. */
#pragma once

#include "analyze/advisor/whatif.h"
#include "present/describe/properties.h"

/* Each cost as "before → after (change)", and the hits that changed. */
RlProperties *rl_describe_what_if(const RlWhatIf *what_if);

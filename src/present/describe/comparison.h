/* The figures of a comparison, the same for the window, the terminal and the report. `linked` is
 * the side whose objects links lead to. */
#pragma once

#include "analysis/properties.h"
#include "compare/change-text.h"

RlProperties *rl_describe_comparison(const RlComparison *comparison);
RlProperties *rl_describe_dispatch_change(const RlComparison *comparison,
                                          const RlDispatchChange *dispatch, RlSide linked);

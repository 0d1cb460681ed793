/* The figures of a comparison, the same for the window, the terminal and the report. `linked` is
 * the side whose objects links lead to. */
#pragma once

#include "analyze/compare/change-text.h"
#include "present/describe/properties.h"

RlProperties *rl_describe_comparison(const RlComparison *comparison);
RlProperties *rl_describe_dispatch_change(const RlComparison *comparison,
                                          const RlDispatchChange *dispatch, RlSide linked);

/* The words on one ray in the Inspector. */
#pragma once

#include "analyze/frame/inspect.h"
#include "present/describe/properties.h"

/* Arguments, flags, result and counters, with links to what it hit. */
RlProperties *rl_describe_ray(const RlAnalysis *analysis, const RlLaunchRays *launch, uint32_t ray);

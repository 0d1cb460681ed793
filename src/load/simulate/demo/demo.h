/* The demo capture: a valley, a frame of rays through it, and a machine that does not exist. */
#pragma once

#include "load/simulate/passes.h"

RlCapture *rl_demo_make(const RlTracing *tracing, RlJob *job, GError **error);

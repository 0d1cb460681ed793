/* Rays for a capture that has none. */
#pragma once

#include "model/capture.h"

/* The capture with one more dispatch: seeded views of its largest TLASes, side by side. */
RlCapture *rl_capture_with_sampled_views(const RlCapture *capture, RlJob *job, GError **error);

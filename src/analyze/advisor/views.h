/* Rays for a capture that has none. */
#pragma once

#include "analyze/advisor/scope.h"

/* The capture with one more dispatch: seeded views of the largest TLASes in scope, side by side. */
RlCapture *rl_capture_with_views_of(const RlCapture *capture, const RlTlasScope *scope, RlJob *job,
                                    GError **error);
/* The same, of the frame's live TLASes. */
RlCapture *rl_capture_with_sampled_views(const RlCapture *capture, RlJob *job, GError **error);

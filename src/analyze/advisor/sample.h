/* A seeded sample of a capture's rays, small enough to replay for each fix that is tried. */
#pragma once

#include "core/model/capture.h"

/* For each dispatch, one that has its part of the sample. Their launch indices mean nothing. `rays`
 * is the number in the capture. Each ray has the same chance, so the sample needs no weights. */
RlDispatch *rl_sample_new(const RlCapture *capture, uint64_t rays, RlJob *job, GError **error);
void rl_sample_free(RlDispatch *sample, uint32_t dispatch_count);

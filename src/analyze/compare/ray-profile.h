/* What the rays of a dispatch are like, from a sample of its blocks. */
#pragma once

#include "analyze/compare/pairing.h"

typedef struct {
    uint64_t kind;    /* A key of the call, and of all about its rays that no view changes. */
    uint64_t content; /* A key of the rays themselves. */
    uint64_t rays, sampled;
    float direction[3]; /* The mean of unit vectors. */
    bool one_origin;
} RlRayProfile;

/* `tlases` gives the other side's number for each TLAS; NULL keeps the numbers. Rays that cannot be
 * read are left out, since counting them reports that. */
RlRayProfile rl_ray_profile(const RlCapture *capture, uint32_t dispatch, const uint32_t *tlases,
                            RlJob *job);

/* Whether the rays come from the camera or point as they did, so that the view can be all that
 * changed. A lower sun, or another pass with the same flags, shows only in this. */
bool rl_aim_stays(const RlDispatch *const dispatches[RL_SIDES],
                  const RlRayProfile profiles[RL_SIDES], bool renamed);

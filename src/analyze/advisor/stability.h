/* Whether a BLAS stays the same from frame to frame, as far as a capture can tell. */
#pragma once

#include "core/model/capture.h"

/* After so many frames, what has not happened to a structure probably will not. */
#define RL_LONG_LIFE_FRAMES 30U

typedef enum {
    RL_CHANGING, /* It has changed, its flags say that it will, or it is made anew in each frame. */
    RL_UNPROVEN, /* It has not changed, but is too young for that to say much. */
    RL_STATIC,
} RlStability;

/* The frames in which this build was seen, or 0 in a capture with no history. */
uint32_t rl_build_age(const RlStructure *structure);

/* `oldest` is the greatest age among the capture's BLASes. */
RlStability rl_blas_stability(const RlCapture *capture, uint32_t blas, uint32_t oldest);

/* These allow for a set of structures that take turns, one for each frame in flight. */
bool rl_is_rebuilt_every_frame(const RlBuildInfo *build);
bool rl_changes_every_frame(const RlBuildInfo *build);

static inline bool rl_is_long_lived(const RlBuildInfo *build) {
    return build->frames >= RL_LONG_LIFE_FRAMES;
}

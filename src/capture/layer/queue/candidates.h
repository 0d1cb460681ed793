/* Frames and submissions that count only if they trace a ray. A shader that can trace often does
 * not, and only the log tells, once the GPU has done the work. Under the layer's lock. */
#pragma once

#include "capture/layer/queue/recording.h"

typedef struct {
    RlRecording *recording; /* Closed. */
    bool requested;
    uint64_t submission; /* Its number if it is one submission, or 0 for a frame. */
} RlCandidate;

/* False if there is no memory. */
bool rl_candidates_add(RlCandidate candidate);
bool rl_candidates_exist(void);
/* Takes the oldest, if it is known whether it traced a ray, or `at_once` is set. */
bool rl_candidates_take(bool at_once, RlCandidate *candidate, bool *has_rays);
/* Waits a while for the work of the oldest, without the lock. False if that is of no use. */
bool rl_candidates_wait(void);

/* False only if each of its dispatches was seen to trace no ray. */
bool rl_recording_may_have_rays(const RlRecording *recording);

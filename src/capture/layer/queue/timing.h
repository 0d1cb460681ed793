/* Logging slows a dispatch many times over, so a capture takes its dispatches' times from the work
 * that follows it, which runs with the log off. Under the layer's lock. */
#pragma once

#include "capture/layer/queue/recording.h"

/* Starts recording times for a capture that has just closed, if it logged rays. */
void rl_timing_start(RlRecording *capture);
/* The recording that takes submissions for their times, or NULL. */
RlRecording *rl_timing_recording(void);
void rl_timing_stop(void);

/* These stop it once it has enough, or when more is unlikely to come. */
void rl_timing_after_submit(void);
void rl_timing_on_present(void);
void rl_timing_tick(void);

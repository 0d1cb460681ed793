/* Decides which work is captured. Under the layer's lock, unless it says otherwise. */
#pragma once

#include "capture/layer/queue/batch.h"

/* These two need no lock. */
uint64_t rl_trigger_frame(void);
/* Commands that are recorded now will probably be captured, so exact times are worth a cost. */
bool rl_trigger_capture_is_near(void);

void rl_trigger_on_device(const RlDevice *device);
/* Before a submission: whether it is captured may depend on work that the GPU is still doing. This
 * may let go of the lock, and wait for that. */
void rl_trigger_wait(RlWork work);
/* Returns the recording that the submission is part of, or NULL. */
RlRecording *rl_trigger_before_submit(const RlDevice *device, RlWork work);
void rl_trigger_after_submit(void);
void rl_trigger_on_present(void);
/* Call it now and then, so that a capture does not wait for ever for its times. */
void rl_trigger_tick(void);

/* The program's own calls. */
void rl_trigger_begin(void);
void rl_trigger_end(void);

/* The last device, or the process, is ending. Makes due what has been recorded. Returns a
 * recording to save as it stands, which stays open in case the program goes on; or NULL. */
RlRecording *rl_trigger_finish(void);

typedef struct {
    uint64_t frames, submissions;
    bool has_device, has_work;
} RlTriggerProgress;

/* How far the program got, for saying why nothing was captured. */
RlTriggerProgress rl_trigger_progress(void);

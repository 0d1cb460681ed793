#include "capture/layer/queue/timing.h"

#include "capture/layer/queue/queue.h"
#include "capture/layer/util/clock.h"

/* How long a program may take to go on, once the captured work has ended. */
static const double patience_seconds = 2;

static RlRecording *timing;
static size_t wanted_traces;
static uint64_t capture_end;
static double idle_since;

void rl_timing_start(RlRecording *capture) {
    rl_timing_stop();
    if (!capture->logs.count)
        return;
    timing = capture->timing = rl_recording_new(true);
    rl_ref(timing);
    wanted_traces = capture->traces.count;
    capture_end = rl_queues_last_submission();
    idle_since = rl_seconds();
}

RlRecording *rl_timing_recording(void) {
    return timing;
}

void rl_timing_stop(void) {
    if (timing)
        rl_recording_close(timing);
    rl_recording_unref(timing);
    timing = NULL;
}

void rl_timing_after_submit(void) {
    if (timing && timing->traces.count >= wanted_traces)
        rl_timing_stop();
}

void rl_timing_on_present(void) {
    if (timing && timing->traces.count)
        rl_timing_stop();
}

void rl_timing_tick(void) {
    if (timing && rl_queues_busy(NULL, capture_end))
        idle_since = rl_seconds();
    else if (timing && rl_seconds() - idle_since > patience_seconds)
        rl_timing_stop();
}

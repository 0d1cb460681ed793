#include "layer/queue/trigger.h"

#include "layer/options.h"
#include "layer/queue/history.h"
#include "layer/queue/requests.h"
#include "layer/queue/timing.h"
#include "layer/settings.h"
#include "layer/util/report.h"

#include <inttypes.h>

/* What ends the open recording. */
typedef enum { PRESENT, SUBMISSION, PROGRAMS_CALL } Extent;

static struct {
    RlRecording *recording;
    Extent extent;
    bool requested;
    bool numbered; /* The user named this frame or submission, so it counts without rays. */
    bool has_work, announced;
} current;

static RlRecording *last_traced; /* For the exit trigger. */
static RlGpuFacts last_gpu;
static _Atomic uint64_t presents;
static uint64_t submissions, finished_sequence;
static bool has_device, plan_done, request_waits, frame_has_work, ever_traced;
static atomic_bool capture_is_near;

uint64_t rl_trigger_frame(void) {
    return presents + 1;
}

bool rl_trigger_capture_is_near(void) {
    return capture_is_near;
}

RlProgress rl_trigger_progress(void) {
    return (RlProgress){presents, submissions, has_device, rl_history_last() > 0 || ever_traced};
}

static void update_hint(void) {
    const RlOptions *options = rl_options();
    bool soon = (options->when == RL_WHEN_FRAME && options->number - presents <= 2) ||
                (options->when == RL_WHEN_SUBMIT && options->number - submissions <= 2);
    capture_is_near =
        current.recording || request_waits || rl_timing_recording() || (soon && !plan_done);
}

static void announce(void) {
    if (current.announced)
        return;
    current.announced = true;
    if (current.extent == PROGRAMS_CALL)
        rl_report(RL_STATUS_CAPTURING, "the work that the program marks");
    else if (current.extent == SUBMISSION)
        rl_report(RL_STATUS_CAPTURING, "submission %" PRIu64, submissions);
    else
        rl_report(RL_STATUS_CAPTURING, "frame %" PRIu64, rl_trigger_frame());
}

static bool open_recording(Extent extent, bool planned) {
    rl_timing_stop();
    current = (__typeof__(current)){rl_recording_new(false), extent};
    if (!current.recording)
        return false;
    current.recording->planned = planned;
    current.recording->frame = rl_trigger_frame();
    current.recording->gpu = last_gpu;
    return true;
}

static void close_recording(void) {
    RlRecording *recording = current.recording;
    RlWhen when = rl_options()->when;
    bool traces = recording->traces.count > 0;
    current.recording = NULL;
    if (!traces && !current.numbered && current.extent != PROGRAMS_CALL) {
        request_waits |= current.requested;
        rl_recording_drop(recording);
        return;
    }
    rl_recording_close(recording);
    if (when == RL_WHEN_EXIT && recording->planned) {
        rl_recording_drop(last_traced);
        last_traced = recording;
        return;
    }
    plan_done |= current.numbered || (when == RL_WHEN_AUTO && traces);
    recording->due = true;
    rl_timing_start(recording);
}

/* Opens a recording if RAYLENS_TRIGGER names what comes next. */
static void follow_plan(bool submitting) {
    const RlOptions *options = rl_options();
    bool numbered =
        (options->when == RL_WHEN_FRAME && options->number == rl_trigger_frame()) ||
        (options->when == RL_WHEN_SUBMIT && options->number == submissions && submitting);
    if (plan_done || !(numbered || options->when == RL_WHEN_AUTO || options->when == RL_WHEN_EXIT))
        return;
    if (current.recording ||
        open_recording(options->when == RL_WHEN_SUBMIT ? SUBMISSION : PRESENT, true))
        current.numbered = numbered;
}

/* A request is for a whole frame, so it waits if this one has begun. */
static void follow_request(RlWork work) {
    bool starts = presents ? (work.builds || work.traces) && !frame_has_work : work.traces;
    if (!starts || (current.recording && current.extent == PROGRAMS_CALL))
        return;
    request_waits |= rl_requests_take();
    if (!request_waits || !(current.recording || open_recording(PRESENT, false)))
        return;
    request_waits = false;
    current.requested = true;
    current.recording->planned &= rl_options()->when != RL_WHEN_EXIT;
    if (!presents)
        current.extent = SUBMISSION;
}

void rl_trigger_on_device(const RlDevice *device) {
    has_device = true;
    last_gpu = device->facts;
    follow_plan(false);
    update_hint();
}

RlRecording *rl_trigger_before_submit(const RlDevice *device, RlWork work) {
    submissions++;
    follow_plan(true);
    follow_request(work);
    bool has_work = work.builds || work.traces;
    frame_has_work |= has_work;
    ever_traced |= work.traces;
    if (!current.recording)
        return rl_timing_recording();

    current.has_work |= has_work;
    if (has_work && !current.recording->traces.count)
        current.recording->gpu = device->facts;
    bool at_exit = rl_options()->when == RL_WHEN_EXIT && current.recording->planned;
    if (at_exit && work.traces) {
        rl_recording_drop(last_traced); /* Which lets this frame have its log. */
        last_traced = NULL;
    } else if (!at_exit && (work.traces || current.numbered)) {
        announce();
    }
    return current.recording;
}

void rl_trigger_after_submit(void) {
    bool full = current.recording && rl_recording_is_full(current.recording);
    if (full && current.recording->traces.count && rl_options()->when != RL_WHEN_EXIT)
        rl_report_warning("The capture ends early, since it holds as many dispatches or builds as "
                          "one can. Choose a frame or a submission to capture less.");
    if (full || (current.recording && current.extent == SUBMISSION))
        close_recording();
    rl_timing_after_submit();
    update_hint();
}

void rl_trigger_on_present(void) {
    rl_timing_on_present();
    if (current.recording && current.extent == PRESENT)
        close_recording();
    presents++;
    frame_has_work = false;
    if (!has_device)
        return;
    request_waits |= rl_requests_take();
    follow_plan(false);
    update_hint();
}

void rl_trigger_tick(void) {
    rl_timing_tick();
    update_hint();
}

void rl_trigger_begin(void) {
    if (current.recording && current.extent == PROGRAMS_CALL)
        return;
    if (current.recording) {
        current.numbered &= current.has_work;
        close_recording();
    }
    if (open_recording(PROGRAMS_CALL, false))
        announce();
    update_hint();
}

void rl_trigger_end(void) {
    if (current.recording && current.extent == PROGRAMS_CALL)
        close_recording();
    update_hint();
}

RlRecording *rl_trigger_finish(void) {
    if (current.recording && !current.recording->planned)
        close_recording();
    rl_timing_stop();
    if (last_traced) {
        rl_report(RL_STATUS_CAPTURING, "frame %" PRIu64, last_traced->frame);
        last_traced->due = true;
        last_traced = NULL;
    }
    RlRecording *recording = current.recording;
    bool changed = finished_sequence != rl_history_last();
    finished_sequence = rl_history_last();
    if (!recording || !changed ||
        !(current.numbered ? current.has_work : recording->traces.count || !ever_traced))
        return NULL;
    announce();
    return recording;
}

#include "capture/layer/queue/trigger.h"

#include "capture/layer/options.h"
#include "capture/layer/queue/candidates.h"
#include "capture/layer/queue/history.h"
#include "capture/layer/queue/requests.h"
#include "capture/layer/queue/timing.h"
#include "capture/layer/settings.h"
#include "capture/layer/util/report.h"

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

/* Saved at the end, unless better work follows: the last frame that traced rays for the exit
 * trigger, and until there is such a frame, the last one that ran shaders that could. */
static struct {
    RlRecording *recording;
    bool has_rays;
} reserve;

static RlGpuFacts last_gpu;
static _Atomic uint64_t presents;
static uint64_t submissions, finished_sequence;
static bool has_device, plan_done, request_waits, frame_has_work, ever_traced;
static bool frame_passed_by, told_of_waiting;
static atomic_bool capture_is_near;

uint64_t rl_trigger_frame(void) {
    return presents + 1;
}

bool rl_trigger_capture_is_near(void) {
    return capture_is_near;
}

RlTriggerProgress rl_trigger_progress(void) {
    return (RlTriggerProgress){presents, submissions, has_device,
                               rl_history_last() > 0 || ever_traced};
}

static void update_hint(void) {
    const RlOptions *options = rl_options();
    bool soon = (options->when == RL_WHEN_FRAME && options->number - presents <= 2) ||
                (options->when == RL_WHEN_SUBMIT && options->number - submissions <= 2);
    capture_is_near = current.recording || request_waits || rl_candidates_exist() ||
                      rl_timing_recording() || (soon && !plan_done);
}

/* `submission` is 0 for a frame. */
static void report_work(const char *kind, const RlRecording *recording, uint64_t submission) {
    rl_report(kind, "%s %" PRIu64, submission ? "submission" : "frame",
              submission ? submission : recording->frame);
}

static void announce(void) {
    if (current.announced)
        return;
    current.announced = true;
    if (current.extent == PROGRAMS_CALL)
        rl_report(RL_STATUS_CAPTURING, "the work that the program marks");
    else
        report_work(RL_STATUS_CAPTURING, current.recording,
                    current.extent == SUBMISSION ? submissions : 0);
}

static void replace_reserve(RlRecording *recording, bool has_rays) {
    rl_recording_drop(reserve.recording);
    reserve = (__typeof__(reserve)){recording, has_rays};
}

static void make_due(RlRecording *recording, bool ends_plan) {
    recording->due = true;
    plan_done |= ends_plan;
    if (ends_plan)
        replace_reserve(NULL, false);
}

static void accept(RlCandidate candidate) {
    RlWhen when = rl_options()->when;
    if (when == RL_WHEN_EXIT && candidate.recording->planned) {
        replace_reserve(candidate.recording, true);
        return;
    }
    report_work(RL_STATUS_CAPTURING, candidate.recording, candidate.submission);
    told_of_waiting = false;
    make_due(candidate.recording, when == RL_WHEN_AUTO);
}

static void reject(RlCandidate candidate) {
    RlRecording *recording = candidate.recording;
    if (recording->timing == rl_timing_recording())
        rl_timing_stop();
    request_waits |= candidate.requested;
    if (!told_of_waiting && (candidate.requested || !reserve.has_rays)) {
        report_work(RL_STATUS_WAITING, recording, candidate.submission);
        told_of_waiting = true;
    }
    if (recording->planned && !plan_done && !reserve.has_rays)
        replace_reserve(recording, false);
    else
        rl_recording_drop(recording);
}

static void judge_candidates(bool at_once) {
    RlCandidate candidate;
    for (bool has_rays; rl_candidates_take(at_once, &candidate, &has_rays);)
        (has_rays ? accept : reject)(candidate);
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
    bool named = current.numbered || current.extent == PROGRAMS_CALL;
    current.recording = NULL;
    if (!traces && !named) {
        request_waits |= current.requested;
        rl_recording_drop(recording);
        return;
    }
    rl_recording_close(recording);
    if (when != RL_WHEN_EXIT || !recording->planned)
        rl_timing_start(recording);
    const RlCandidate candidate = {recording, current.requested,
                                   current.extent == SUBMISSION ? submissions : 0};
    if (named)
        make_due(recording, current.numbered || (when == RL_WHEN_AUTO && traces));
    else if (!rl_candidates_add(candidate))
        accept(candidate);
    judge_candidates(false);
}

/* Opens a recording if RAYLENS_TRIGGER names what comes next. */
static void follow_plan(bool submitting) {
    const RlOptions *options = rl_options();
    bool numbered =
        (options->when == RL_WHEN_FRAME && options->number == rl_trigger_frame()) ||
        (options->when == RL_WHEN_SUBMIT && options->number == submissions && submitting);
    if (plan_done || !(numbered || options->when == RL_WHEN_AUTO || options->when == RL_WHEN_EXIT))
        return;
    if (options->when == RL_WHEN_AUTO && (rl_candidates_exist() || frame_passed_by))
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

void rl_trigger_wait(RlWork work) {
    do
        judge_candidates(false);
    while ((work.builds || work.traces) && rl_candidates_wait());
}

RlRecording *rl_trigger_before_submit(const RlDevice *device, RlWork work) {
    submissions++;
    follow_plan(true);
    follow_request(work);
    bool has_work = work.builds || work.traces;
    frame_has_work |= has_work;
    frame_passed_by |= has_work && presents && rl_candidates_exist();
    ever_traced |= work.traces;
    if (!current.recording)
        return rl_timing_recording();

    current.has_work |= has_work;
    if (has_work && !current.recording->traces.count)
        current.recording->gpu = device->facts;
    if (work.traces && current.recording->planned && !reserve.has_rays)
        replace_reserve(NULL, false); /* Which lets this frame have its log. */
    if (current.numbered)
        announce();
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
    frame_has_work = frame_passed_by = false;
    if (!has_device)
        return;
    request_waits |= rl_requests_take();
    follow_plan(false);
    update_hint();
}

void rl_trigger_tick(void) {
    judge_candidates(false);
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
    judge_candidates(true);
    rl_timing_stop();
    RlRecording *recording = current.recording;
    bool supersedes = recording && recording->traces.count &&
                      (!reserve.has_rays || rl_recording_may_have_rays(recording));
    if (supersedes)
        replace_reserve(NULL, false);
    /* `has_rays` stays, so that a later device's frames without rays do not replace the file. */
    if (reserve.recording) {
        report_work(RL_STATUS_CAPTURING, reserve.recording, 0);
        reserve.recording->due = true;
        reserve.recording = NULL;
    }
    bool changed = finished_sequence != rl_history_last();
    finished_sequence = rl_history_last();
    if (!recording || !changed ||
        !(current.numbered ? current.has_work : supersedes || !ever_traced))
        return NULL;
    announce();
    return recording;
}

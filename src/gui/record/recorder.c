#include "gui/record/recorder.h"

#include "gui/task.h"
#include "gui/widgets/basics.h"

/* Shared with the thread, which may outlive the recorder. */
typedef struct {
    RlRecordedProgram *recording;
    GWeakRef recorder;
} Run;

struct _RlRecorder {
    GObject parent;
    Run *run;
};

G_DEFINE_FINAL_TYPE(RlRecorder, rl_recorder, G_TYPE_OBJECT)

static void run_clear(void *data) {
    Run *run = data;
    g_clear_pointer(&run->recording, rl_recorded_program_free);
    g_weak_ref_clear(&run->recorder);
}

static void run_release(void *run) {
    g_atomic_rc_box_release_full(run, run_clear);
}

typedef struct {
    Run *run;
    RlRecordEvent event;
    char *text;
} Message;

static gboolean deliver(void *data) {
    g_autofree Message *message = data;
    g_autoptr(RlRecorder) self = g_weak_ref_get(&message->run->recorder);
    if (self)
        g_signal_emit_by_name(self, "event", message->event, message->text);
    g_free(message->text);
    run_release(message->run);
    return G_SOURCE_REMOVE;
}

/* At a priority that puts every event before the end of the task. */
static void post(RlRecordEvent event, const char *text, void *run) {
    Message message = {g_atomic_rc_box_acquire(run), event, g_strdup(text)};
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, g_memdup2(&message, sizeof message), NULL);
}

static void *run_program(void *input, RlJob *job, GError **error) {
    RlRecordedProgram *recording = ((Run *)input)->recording;
    return rl_recorded_program_run(recording, job, error)
               ? g_strdup(rl_recorded_program_failure(recording))
               : NULL;
}

static void on_ended(void *owner, void *failure) {
    g_signal_emit_by_name(owner, "ended", failure);
    g_free(failure);
}

static void on_failed(void *owner, const GError *error) {
    g_signal_emit_by_name(owner, "ended", error->message);
}

static const RlTaskClass run_task = {NULL, run_program, on_ended, on_failed, run_release, g_free};

bool rl_recorder_capture_now(RlRecorder *self, GError **error) {
    return rl_recorded_program_capture_now(self->run->recording, error);
}

static void rl_recorder_finalize(GObject *object) {
    run_release(RL_RECORDER(object)->run);
    G_OBJECT_CLASS(rl_recorder_parent_class)->finalize(object);
}

static void rl_recorder_class_init(RlRecorderClass *class) {
    G_OBJECT_CLASS(class)->finalize = rl_recorder_finalize;
    rl_signal_new(class, "event", 2, G_TYPE_UINT, G_TYPE_STRING);
    rl_signal_new(class, "ended", 1, G_TYPE_STRING);
}

static void rl_recorder_init(RlRecorder *self) {
    self->run = g_atomic_rc_box_new0(Run);
    g_weak_ref_init(&self->run->recorder, self);
}

RlRecorder *rl_recorder_new(RlRecordOptions options, GError **error) {
    g_autoptr(RlRecorder) self = g_object_new(RL_TYPE_RECORDER, NULL);
    options.on_event = post;
    options.data = self->run;
    options.stop_after_capture = options.time_originals;
    self->run->recording = rl_recorded_program_new(&options, error);
    if (!self->run->recording)
        return NULL;
    rl_task_start(self, &run_task, g_atomic_rc_box_acquire(self->run));
    return g_steal_pointer(&self);
}

#include "load/simulate/helper.h"

#include "load/import/sidecar.h"

#include <gio/gio.h>
#include <signal.h>
#include <string.h>
#include <time.h>

enum { POLL_MS = 30 };

typedef struct {
    GSubprocess *process;
    const RlJob *job;
    unsigned patience_ms;
    /* Counted in polls, so that time spent suspended together with the child does not count. */
    unsigned idle_ms;
    struct timespec used;
    bool ended;
    GBytes *messages;
} Child;

static void on_ended(GObject *process, GAsyncResult *result, void *data) {
    Child *child = data;
    g_subprocess_communicate_finish(child->process, result, NULL, &child->messages, NULL);
    child->ended = true;
}

static bool has_worked(Child *child) {
    const char *identifier = g_subprocess_get_identifier(child->process);
    struct timespec before = child->used;
    clockid_t clock;
    return !identifier ||
           clock_getcpuclockid((pid_t)g_ascii_strtoll(identifier, NULL, 10), &clock) != 0 ||
           clock_gettime(clock, &child->used) != 0 || child->used.tv_sec != before.tv_sec ||
           child->used.tv_nsec != before.tv_nsec;
}

static bool is_stuck(const Child *child) {
    return child->idle_ms > child->patience_ms;
}

static gboolean watch(void *data) {
    Child *child = data;
    if (!is_stuck(child))
        child->idle_ms = has_worked(child) ? 0 : child->idle_ms + POLL_MS;
    if (is_stuck(child) || rl_job_cancelled(child->job))
        g_subprocess_force_exit(child->process);
    return G_SOURCE_CONTINUE;
}

/* Returns the last line that it printed. */
static char *wait_for(Child *child) {
    g_autoptr(GMainContext) context = g_main_context_new();
    g_main_context_push_thread_default(context);
    g_autoptr(GSource) timer = g_timeout_source_new(POLL_MS);
    g_source_set_callback(timer, watch, child, NULL);
    g_source_attach(timer, context);
    g_subprocess_communicate_async(child->process, NULL, NULL, on_ended, child);
    while (!child->ended)
        g_main_context_iteration(context, TRUE);
    g_source_destroy(timer);
    g_subprocess_wait(child->process, NULL, NULL);
    while (g_main_context_iteration(context, FALSE))
        continue;
    g_main_context_pop_thread_default(context);

    g_autoptr(GBytes) messages = child->messages;
    gsize size = messages ? g_bytes_get_size(messages) : 0;
    g_autofree char *text = g_strndup(size ? g_bytes_get_data(messages, NULL) : "", size);
    const char *line = strrchr(g_strchomp(text), '\n');
    return g_utf8_make_valid(line ? line + 1 : text, -1);
}

static bool explain_signal(const Child *child, const char *last_line, GError **error) {
    int number = g_subprocess_get_term_sig(child->process);
    if (is_stuck(child))
        return rl_fail(error, RL_ERROR_IO, "the importer stopped responding, and was ended");
    if (number == SIGXCPU)
        return rl_fail(error, RL_ERROR_LIMIT,
                       "the importer took far longer than a model of this size needs, and was "
                       "ended: the model may be damaged");
    if (number == SIGKILL)
        return rl_fail(error, RL_ERROR_MEMORY, "the importer was killed: memory may have run out");
    /* The importer's GLib containers grow with the model, and abort at its memory limit. */
    return rl_fail(error, RL_ERROR_FORMAT,
                   "the importer crashed (%s): the model may be damaged, or need far more than a "
                   "model of its size should%s%s",
                   g_strsignal(number), *last_line ? ". It said: " : "", last_line);
}

bool rl_helper_run(const char *const *argv, unsigned patience_ms, RlJob *job, GError **error) {
    g_autoptr(GSubprocess) process = g_subprocess_newv(
        argv, G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error);
    if (!process)
        return false;
    Child child = {process, job, patience_ms};
    g_autofree char *cause = wait_for(&child);
    if (!rl_job_check(job, error))
        return false;
    if (g_subprocess_get_if_signaled(process))
        return explain_signal(&child, cause, error);
    int status = g_subprocess_get_exit_status(process);
    if (status == RL_IMPORT_REFUSED)
        return rl_fail(error, RL_ERROR_FORMAT, "%s", cause);
    if (status == RL_IMPORT_OUT_OF_MEMORY)
        return rl_fail(
            error, RL_ERROR_MEMORY,
            "not enough memory to read it, or it needs far more than a model of its size should");
    return status == 0 ||
           rl_fail(error, RL_ERROR_IO, "the importer failed with status %d: %s", status, cause);
}

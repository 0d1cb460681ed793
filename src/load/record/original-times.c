#include "load/record/original-times.h"

#include "load/formats/load.h"
#include "load/formats/rlcap/save.h"

/* Draws have no time, and are grouped differently when their shaders are not rewritten. */
static bool is_draw(const RlDispatch *dispatch) {
    return dispatch->api && g_str_has_prefix(dispatch->api, "vkCmdDraw");
}

static GPtrArray *list_timeable(const RlCapture *capture) {
    GPtrArray *dispatches = g_ptr_array_new();
    for (uint32_t i = 0; capture && i < capture->dispatch_count; i++)
        if (!is_draw(&capture->dispatches[i]))
            g_ptr_array_add(dispatches, &capture->dispatches[i]);
    return dispatches;
}

/* NULL if they match. */
static const char *find_difference(const RlDispatch *a, const RlDispatch *b) {
    g_autofree char *marker_a = rl_dispatch_marker(a), *marker_b = rl_dispatch_marker(b);
    if (g_strcmp0(a->api, b->api) != 0)
        return "another call";
    if (!g_str_equal(marker_a, marker_b))
        return "another marker";
    if (a->width != b->width || a->height != b->height || a->depth != b->depth)
        return "other dimensions";
    return b->gpu_time_ns ? NULL : "no time";
}

/* Returns a sentence on the times that are left unknown, or NULL. */
static char *copy_times(RlCapture *capture, const RlCapture *timed) {
    g_autoptr(GPtrArray) targets = list_timeable(capture), sources = list_timeable(timed);
    for (guint i = 0; i < targets->len; i++) {
        RlDispatch *target = targets->pdata[i];
        target->gpu_time_ns = 0;
        target->time_is_instrumented = false;
    }
    /* Dispatches often look alike, so nothing would tell which of them is the extra one. */
    if (targets->len && targets->len != sources->len)
        return g_strdup_printf("Dispatch times are unknown because the number of dispatches was "
                               "%u in the timed run and %u in the run with rays.",
                               sources->len, targets->len);
    g_autofree char *cause = NULL;
    unsigned unknown = 0;
    for (guint i = 0; i < targets->len; i++) {
        RlDispatch *target = targets->pdata[i];
        const RlDispatch *source = sources->pdata[i];
        const char *difference = find_difference(target, source);
        if (!difference)
            target->gpu_time_ns = source->gpu_time_ns;
        else if (unknown++ == 0)
            cause = g_strdup_printf("dispatch %td had %s in the timed run",
                                    target - capture->dispatches, difference);
    }
    return cause ? g_strdup_printf("Some dispatch times (%u of %u) are unknown: %s.", unknown,
                                   targets->len, cause)
                 : NULL;
}

/* `timed_path` is NULL if the timing run has no capture for this one. */
static bool rewrite(const char *path, const char *timed_path, GStrvBuilder *warnings, RlJob *job,
                    GError **error) {
    g_autoptr(RlCapture) timed = NULL;
    if (timed_path && !(timed = rl_capture_load(timed_path, RL_LOAD_OUTLINE, job, error)))
        return false;
    g_autoptr(RlCapture) loaded = rl_capture_load(path, RL_LOAD_FULL, job, error);
    g_autoptr(RlCapture) capture = loaded ? rl_capture_derive(loaded, error) : NULL;
    if (!capture)
        return false;
    g_autofree char *warning = copy_times(capture, timed);
    if (warning) {
        rl_capture_warn(capture, "%s", warning);
        g_strv_builder_add(warnings, warning);
    }
    return rl_capture_finish(capture, job, error) && rl_rlcap_save(capture, path, job, error);
}

char **rl_take_original_times(const char *const *paths, const char *const *timed, RlJob *job) {
    /* Ending the program cancels the job, but what it saved needs its times all the same. */
    RlJob *living = rl_job_cancelled(job) ? NULL : job;
    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    for (const char *const *path = paths; *path; path++) {
        g_autoptr(GError) cause = NULL;
        if (!rewrite(*path, *timed, warnings, living, &cause)) {
            g_autofree char *warning = g_strconcat(
                "the capture is saved without the original shaders' times: ", cause->message, NULL);
            g_strv_builder_add(warnings, warning);
        }
        timed += *timed != NULL;
    }
    return g_strv_builder_end(warnings);
}

const char *rl_find_time_caveat(const char *path, RlJob *job) {
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_OUTLINE, job, NULL);
    g_autoptr(GPtrArray) dispatches = list_timeable(capture);
    guint untimed = 0;
    for (guint i = 0; i < dispatches->len; i++) {
        const RlDispatch *dispatch = dispatches->pdata[i];
        if (dispatch->time_is_instrumented)
            return "dispatch times are those of the rewritten shaders";
        untimed += !dispatch->gpu_time_ns;
    }
    return untimed == 0                 ? NULL
           : untimed == dispatches->len ? "the dispatches have no times"
                                        : "some dispatches have no times";
}

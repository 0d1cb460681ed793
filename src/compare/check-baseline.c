/* Regressions. GPU time is not among them, since it varies from run to run. */
#include "advisor/advice.h"
#include "compare/check-parts.h"
#include "compare/describe.h"

typedef struct {
    RlCheck *check;
    double allowed;                   /* Percent. */
    const RlDispatchChange *dispatch; /* NULL for the whole capture. */
} Gate;

typedef struct {
    const char *metric, *label;
    RlUnit unit;
} Measure;

static const Measure memory = {"memory", "Memory", RL_UNIT_BYTES};
static const Measure loops = {"loop_count", "Loop count", RL_UNIT_COUNT};
static const Measure any_hits = {"any_hit_calls", "Any-hit calls", RL_UNIT_COUNT};
static const Measure scene_loops = {"scene_loops_per_ray", "Loops per ray from the scene alone",
                                    RL_UNIT_PER_RAY};
static const Measure scene_any_hits = {
    "scene_any_hit_calls_per_ray", "Any-hit calls per ray from the scene alone", RL_UNIT_PER_RAY};

static RlCheckResult *add_result(const Gate *gate, const Measure *measure) {
    const RlDispatchChange *dispatch = gate->dispatch;
    return rl_check_add(gate->check, "regression", measure->metric,
                        dispatch ? dispatch->title : NULL,
                        dispatch ? dispatch->indices[RL_AFTER] : RL_NONE);
}

/* Gives the result if it is a failure. A rise up to `slack` always passes. */
static RlCheckResult *judge(const Gate *gate, const Measure *measure, const RlChange *change,
                            double slack) {
    RlCheckResult *result = add_result(gate, measure);
    result->baseline = rl_change_value(change, RL_BEFORE);
    result->value = rl_change_value(change, RL_AFTER);
    result->source = rl_change_source(change);
    result->limit = result->baseline + fmax(result->baseline * gate->allowed / 100, slack);
    g_autofree char *text = rl_change_text(change, measure->unit);
    if (result->source == RL_UNKNOWN)
        rl_check_conclude(result, RL_OUTCOME_ERROR, "%s cannot be compared: %s.", measure->label,
                          text);
    else
        rl_check_conclude(result,
                          result->value > result->limit ? RL_OUTCOME_FAILED : RL_OUTCOME_PASSED,
                          "%s: %s, %s; up to +%s%% is allowed.", measure->label, text,
                          rl_provenance_name(result->source), rl_text_real(gate->allowed).text);
    return result->outcome == RL_OUTCOME_FAILED ? result : NULL;
}

/* An object is blamed only if the scene has a real part in the rise. */
static void explain(const Gate *gate, RlCheckResult *failure, bool of_any_hits) {
    if (!failure)
        return;
    const RlDispatchChange *dispatch = gate->dispatch;
    const RlComparison *comparison = gate->check->comparison;
    const RlSceneEffect *scene = dispatch ? &dispatch->scene : &comparison->scene;
    double share = rl_change_share(of_any_hits ? &scene->any_hits_per_ray : &scene->loops_per_ray);
    if (dispatch && !of_any_hits)
        failure->remark = rl_dispatch_change_cause(dispatch);
    if (!(share > 0 && share * 100 >= gate->allowed / 4))
        return;
    if (dispatch && of_any_hits)
        rl_check_blame_rises(gate->check, failure, &dispatch->any_hit_rises, "any-hit calls");
    else
        rl_check_blame_rises(gate->check, failure,
                             dispatch ? &dispatch->loop_rises : &comparison->loop_rises, "loops");
}

G_GNUC_PRINTF(2, 3) static void note(const Gate *gate, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(gate->check->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

/* Whether the dispatch's own figures can be held against the baseline's. If not, it says why. */
static bool own_rays_compare(const Gate *gate) {
    const RlDispatchChange *dispatch = gate->dispatch;
    if (dispatch->incomplete[RL_BEFORE])
        note(gate, "The totals of \"%s\" are not judged, since in the baseline %s.",
             dispatch->title, dispatch->incomplete[RL_BEFORE]);
    else if (dispatch->incomplete[RL_AFTER])
        rl_check_conclude(add_result(gate, &loops), RL_OUTCOME_ERROR,
                          "The loop count is not known: %s.", dispatch->incomplete[RL_AFTER]);
    else if (dispatch->camera_moved)
        note(gate, "The camera of \"%s\" moved, so it is judged on the baseline's rays alone.",
             dispatch->title);
    else
        return true;
    return false;
}

/* Returns whether its own totals were judged. */
static bool check_dispatch(const Gate *gate) {
    const RlDispatchChange *dispatch = gate->dispatch;
    bool own = own_rays_compare(gate);
    if (own)
        explain(gate, judge(gate, &loops, &dispatch->loops, 0), false);
    /* Without it, fewer rays or a kinder view could hide a worse scene. */
    if (dispatch->scene.rays || (dispatch->camera_moved && dispatch->rays.values[RL_BEFORE] > 0))
        explain(gate, judge(gate, &scene_loops, &dispatch->scene.loops_per_ray, 0), false);
    if (own && rl_change_source(&dispatch->any_hit_calls) != RL_UNKNOWN) {
        double slack = RL_LEAST_ANY_HITS_PER_RAY * dispatch->rays.values[RL_AFTER];
        explain(gate, judge(gate, &any_hits, &dispatch->any_hit_calls, slack), true);
    } else if (dispatch->scene.rays) {
        const RlChange *change = &dispatch->scene.any_hits_per_ray;
        explain(gate, judge(gate, &scene_any_hits, change, RL_LEAST_ANY_HITS_PER_RAY), true);
    }
    return own;
}

static void check_memory(const Gate *gate) {
    const RlChange *change = &gate->check->comparison->memory;
    if (change->sources[RL_BEFORE] == RL_UNKNOWN) {
        note(gate, "Memory is not judged, since the baseline has a structure of unknown size.");
        return;
    }
    RlCheckResult *failure = judge(gate, &memory, change, 0);
    if (failure)
        rl_check_blame_growth(gate->check, failure);
}

void rl_check_baseline(RlCheck *check, double max_regression) {
    const RlComparison *comparison = check->comparison;
    Gate gate = {check, max_regression};
    for (guint i = 0; i < comparison->notes->len; i++)
        note(&gate, "%s", (const char *)comparison->notes->pdata[i]);
    check_memory(&gate);

    bool totals_compare = true, any_unmatched = false;
    for (guint i = 0; i < comparison->dispatches->len; i++) {
        const RlDispatchChange *dispatch = gate.dispatch = rl_comparison_dispatch(comparison, i);
        if (dispatch->indices[RL_BEFORE] != RL_NONE && dispatch->indices[RL_AFTER] != RL_NONE) {
            totals_compare &= check_dispatch(&gate);
            continue;
        }
        any_unmatched = true;
        note(&gate, "\"%s\" is only in the %s.", dispatch->title,
             dispatch->indices[RL_AFTER] == RL_NONE ? "baseline" : "capture");
    }
    /* A dispatch that is new, or has a new marker, must not slip through. */
    gate.dispatch = NULL;
    if (any_unmatched && totals_compare && comparison->loops.sources[RL_BEFORE] != RL_UNKNOWN)
        explain(&gate, judge(&gate, &loops, &comparison->loops, 0), false);
    if ((any_unmatched || comparison->sampled_views) && comparison->scene.rays)
        explain(&gate, judge(&gate, &scene_loops, &comparison->scene.loops_per_ray, 0), false);
}

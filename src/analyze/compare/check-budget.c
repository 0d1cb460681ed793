/* Holds a capture's figures, as `info` gives them, against a budget. */
#include "analyze/compare/check-parts.h"
#include "analyze/compare/markers.h"
#include "analyze/compare/nearest.h"
#include "analyze/compare/ray-loops.h"
#include "analyze/compare/rerun.h"
#include "analyze/frame/tlas-usage.h"
#include "capture/writer/order.h"
#include "core/model/objects.h"

static const struct {
    const char *label;
    RlUnit unit;
} measures[RL_LIMIT_COUNT] = {
    [RL_LIMIT_MEMORY] = {"Memory", RL_UNIT_BYTES},
    [RL_LIMIT_INSTANCES] = {"Instances in the largest TLAS", RL_UNIT_COUNT},
    [RL_LIMIT_MEAN_LOOPS] = {"Mean loops per ray", RL_UNIT_PER_RAY},
    [RL_LIMIT_P99_LOOPS] = {"99th percentile of loops per ray", RL_UNIT_PER_RAY},
};

static RlCheckResult *add_result(RlCheck *check, RlLimit limit, double most, const char *subject,
                                 uint32_t dispatch) {
    RlCheckResult *result = rl_check_add(check, "budget", rl_limit_key(limit), subject, dispatch);
    result->limit = most;
    return result;
}

/* `why` is a clause. What is `excused` is left out, where else it would be an error. */
static void leave_unjudged(RlCheckResult *result, RlLimit limit, const char *why, RlCauseKind cause,
                           bool excused) {
    if (isinf(result->limit)) {
        rl_check_conclude(result, RL_OUTCOME_PASSED, "%s: unknown, and there is no limit.",
                          measures[limit].label);
        return;
    }
    rl_check_conclude(result, excused ? RL_OUTCOME_SKIPPED : RL_OUTCOME_ERROR,
                      "%s: unknown, so the budget cannot be judged: %s.", measures[limit].label,
                      why);
    if (!excused)
        rl_check_set_cause(result, cause);
}

/* Returns whether it is over the limit. */
static bool judge(RlCheckResult *result, RlLimit limit, double value, RlProvenance source) {
    bool over = value > result->limit;
    RlShortText has = rl_unit_text(measures[limit].unit, value);
    RlShortText most = rl_unit_text(measures[limit].unit, result->limit);
    if (over && g_str_equal(has.text, most.text)) {
        has = rl_text_double(value);
        most = rl_text_double(result->limit);
    }
    result->value = value;
    result->source = source;
    rl_check_conclude(result, over ? RL_OUTCOME_FAILED : RL_OUTCOME_PASSED,
                      "%s: %s%s%s; %s the budget of %s.", measures[limit].label, has.text,
                      source ? ", " : "", source ? rl_provenance_name(source) : "",
                      over ? "over" : "within", most.text);
    if (over)
        rl_check_set_cause(result, limit < RL_LIMIT_MEAN_LOOPS ? RL_CAUSE_SCENE_OVER_BUDGET
                                                               : RL_CAUSE_RAYS_OVER_BUDGET);
    return over;
}

static void check_memory(RlCheck *check, double most) {
    const RlScene *scene = rl_analysis_scene(check->analysis);
    const RlCapture *capture = scene->capture;
    uint32_t count = capture->blas_count + capture->tlas_count;
    RlGreatest largest = {0};
    RlFigure total = {0, RL_MODELLED};
    for (uint32_t i = 0, counted = 0; i < count; i++) {
        RlTarget target = rl_capture_target(capture, i);
        if (!rl_capture_is_counted(capture, target))
            continue;
        RlFigure size = rl_structure_memory(capture, scene, target);
        total = counted++ ? rl_figure_add(total, size) : size;
        if (i < capture->blas_count)
            rl_greatest_add(&largest, i, (double)size.value);
    }
    RlCheckResult *result = add_result(check, RL_LIMIT_MEMORY, most, NULL, RL_NONE);
    if (!total.source)
        leave_unjudged(result, RL_LIMIT_MEMORY, "the size of a structure is not known",
                       RL_CAUSE_GAP, false);
    if (!total.source || !judge(result, RL_LIMIT_MEMORY, (double)total.value, total.source))
        return;
    if (check->comparison && rl_change_amount(&check->comparison->memory) > 0)
        rl_check_blame_growth(check, result);
    g_autofree char *what = g_strconcat("of memory, ", rl_provenance_name(total.source), NULL);
    if (result->contributors->len == 0)
        rl_check_blame_greatest(check, result, &largest, RL_UNIT_BYTES, what);
}

static bool check_instances(RlCheck *check, double most, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    const RlTlasUsage *usage = rl_tlas_usage(check->analysis, job, error);
    if (!usage)
        return false;
    const RlTlas *largest = NULL;
    const char *unknown = NULL;
    for (uint32_t i = 0; i < capture->tlas_count; i++) {
        const RlTlas *tlas = capture->tlases[i];
        /* Each version that rays traced must keep to the limit. */
        if (!usage->tlases[i].rays && !rl_capture_is_live(capture, (RlTarget){.index = i}))
            continue;
        if (!rl_structure_contents_known(&tlas->base))
            unknown = "the contents of a TLAS are not known";
        if (!largest || tlas->tally.instances > largest->tally.instances)
            largest = tlas;
    }
    RlCheckResult *result = add_result(check, RL_LIMIT_INSTANCES, most, NULL, RL_NONE);
    if (!largest || unknown) {
        leave_unjudged(result, RL_LIMIT_INSTANCES, largest ? unknown : "the capture has no TLAS",
                       largest ? RL_CAUSE_GAP : RL_CAUSE_BUDGET_MISFIT, false);
        return true;
    }
    if (!judge(result, RL_LIMIT_INSTANCES, (double)largest->tally.instances, RL_UNKNOWN))
        return true;
    g_autofree uint32_t *uses = rl_try_new(uint32_t, capture->blas_count, "BLASes", error);
    if (!uses)
        return false;
    for (uint32_t i = 0; i < largest->instance_count; i++)
        if (largest->instances[i].blas < capture->blas_count)
            uses[largest->instances[i].blas]++;
    RlGreatest commonest = {0};
    for (uint32_t i = 0; i < capture->blas_count; i++)
        rl_greatest_add(&commonest, i, uses[i]);
    rl_check_blame_greatest(check, result, &commonest, RL_UNIT_COUNT, "of the instances");
    return true;
}

typedef struct {
    RlCheck *check;
    const RlCheckOptions *options;
    RlRerunner *rerunner;
    GHashTable *with_rays[RL_LIMIT_COUNT]; /* The RlLimits that concern a dispatch with rays. */
    RlJob *job;
} Judging;

/* What grew since the baseline, or else what takes most. */
static bool blame_loops(const Judging *judging, RlCheckResult *result, GError **error) {
    const RlCheck *check = judging->check;
    const RlDispatchChange *row =
        check->comparison ? rl_comparison_dispatch(check->comparison, result->dispatch) : NULL;
    if (row && row->scene.loop_rises.count > 0 &&
        rl_change_share(&row->scene.loops_per_ray) >= fmax(rl_change_share(&row->view), 0)) {
        rl_check_blame_scene(check, result, &row->scene, false);
        return true;
    }
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    RlRerun run;
    if (!rl_rerun(judging->rerunner, &capture->dispatches[result->dispatch], NULL,
                  RL_REJECT_AS_MANY, &run, error))
        return false;
    /* The order of the list depends on the threads, and must not decide a tie. */
    RlIndexList entered = run.structures->used;
    qsort(entered.indices, entered.count, sizeof *entered.indices, rl_order_u32);
    RlGreatest loops = {0};
    for (uint32_t i = 0; i < entered.count && entered.indices[i] < capture->blas_count; i++)
        rl_greatest_add(&loops, entered.indices[i],
                        rl_per_ray(run.structures->costs[entered.indices[i]].loops, run.rays));
    g_autofree char *what = g_strconcat("loops per ray of ", result->subject, ", modelled", NULL);
    rl_check_blame_greatest(check, result, &loops, RL_UNIT_PER_RAY, what);
    return true;
}

/* A frame may have a pass with nothing to do, but a limit that meets no ray at all tests nothing.
 */
static void judge_no_rays(const Judging *judging, RlCheckResult *result, const RlLimits *limits,
                          RlLimit limit) {
    const RlComparison *comparison = judging->check->comparison;
    bool had_none =
        comparison && rl_change_value(&rl_comparison_dispatch(comparison, result->dispatch)->rays,
                                      RL_BEFORE) == 0;
    leave_unjudged(result, limit, "it traced no rays", RL_CAUSE_NO_RAYS,
                   had_none || g_hash_table_contains(judging->with_rays[limit], limits));
}

static bool check_loops(const Judging *judging, RlCheckResult *result, const RlLimits *limits,
                        RlLimit limit, GError **error) {
    const RlCheck *check = judging->check;
    RlDispatchTotals totals;
    if (!rl_dispatch_totals(check->analysis, result->dispatch, RL_COUNTERS_BEST, &totals,
                            judging->job, error))
        return false;
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    RlGaps gaps = rl_gaps_of(&capture->dispatches[result->dispatch], &totals);
    g_autofree char *left_out = rl_gaps_text(&gaps);
    bool shared =
        rl_check_baseline_shares_gaps(check, result->dispatch, judging->options->max_regression);
    double value = rl_loops_per_ray(&totals);
    if (left_out && (!shared || isnan(value))) {
        leave_unjudged(result, limit, "not all of its rays can be counted", RL_CAUSE_GAP, shared);
        return true;
    }
    if (isnan(value)) {
        judge_no_rays(judging, result, limits, limit);
        return true;
    }
    uint32_t percentile = 0;
    if (limit == RL_LIMIT_P99_LOOPS &&
        !rl_ray_loops_percentile_99(check->analysis, result->dispatch, &totals, &percentile,
                                    judging->job, error))
        return false;
    return !judge(result, limit, limit == RL_LIMIT_P99_LOOPS ? percentile : value,
                  totals.counters_source) ||
           blame_loops(judging, result, error);
}

static bool check_dispatches(Judging *judging, char **markers, GError **error) {
    const RlCapture *capture = rl_analysis_capture(judging->check->analysis);
    const RlBudget *budget = judging->options->budget;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++) {
            if (rl_dispatch_peek_ray_totals(&capture->dispatches[i])->rays == 0)
                continue;
            g_hash_table_add(judging->with_rays[limit], (void *)&budget->overall);
            g_hash_table_add(judging->with_rays[limit],
                             (void *)rl_budget_limits_for(budget, markers[i], limit));
        }
    g_auto(GStrv) titles = rl_dispatch_titles(capture);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++) {
            const RlLimits *limits = rl_budget_limits_for(budget, markers[i], limit);
            if (limits &&
                !check_loops(judging,
                             add_result(judging->check, limit, limits->values[limit], titles[i], i),
                             limits, limit, error))
                return false;
        }
    return true;
}

static void check_marker_exists(RlCheck *check, const char *wanted, char **markers) {
    for (char **marker = markers; *marker; marker++)
        if (rl_marker_matches(*marker, wanted))
            return;
    RlCheckResult *result = rl_check_add(check, "budget", "markers", wanted, RL_NONE);
    const char *nearest = rl_nearest_word(wanted, (const char *const *)markers);
    g_autofree char *hint = nearest && *nearest ? g_strdup_printf("the nearest is \"%s\"", nearest)
                                                : g_strdup("`raylens-cli info` lists them");
    rl_check_conclude(result, RL_OUTCOME_ERROR, "No dispatch has the marker \"%s\"; %s.", wanted,
                      nearest ? hint : "the capture has no dispatches");
    rl_check_set_cause(result, RL_CAUSE_BUDGET_MISFIT);
}

bool rl_check_budget(RlCheck *check, const RlCheckOptions *options, RlJob *job, GError **error) {
    const RlBudget *budget = options->budget;
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    const double *overall = budget->overall.values;
    if (!isnan(overall[RL_LIMIT_MEMORY]))
        check_memory(check, overall[RL_LIMIT_MEMORY]);
    if (!isnan(overall[RL_LIMIT_INSTANCES]) &&
        !check_instances(check, overall[RL_LIMIT_INSTANCES], job, error))
        return false;
    for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++)
        if (capture->dispatch_count == 0 && !isnan(overall[limit]))
            leave_unjudged(add_result(check, limit, overall[limit], NULL, RL_NONE), limit,
                           "the capture has no dispatches", RL_CAUSE_NO_RAYS, false);

    g_auto(GStrv) markers = rl_dispatch_markers(capture);
    for (guint i = 0; i < budget->markers->len; i++)
        check_marker_exists(check, g_array_index(budget->markers, RlLimits, i).marker, markers);
    g_auto(RlRerunner) rerunner = rl_rerunner(rl_analysis_tracer(check->analysis), job);
    g_autoptr(GHashTable) means = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) percentiles = g_hash_table_new(NULL, NULL);
    Judging judging = {check,
                       options,
                       &rerunner,
                       {[RL_LIMIT_MEAN_LOOPS] = means, [RL_LIMIT_P99_LOOPS] = percentiles},
                       job};
    return check_dispatches(&judging, markers, error);
}

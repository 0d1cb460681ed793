/* Holds a capture's figures, as `info` gives them, against a budget. */
#include "analysis/breakdown.h"
#include "analysis/tlas-usage.h"
#include "compare/check-parts.h"
#include "compare/nearest.h"
#include "compare/ray-loops.h"
#include "compare/titles.h"
#include "model/objects.h"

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

/* `unknown` is why the figure is not known, or NULL. Returns whether it is over the limit. */
static bool judge(RlCheckResult *result, RlLimit limit, double value, RlProvenance source,
                  const char *unknown) {
    if (unknown) {
        if (isinf(result->limit))
            rl_check_conclude(result, RL_OUTCOME_PASSED, "%s: unknown, and there is no limit.",
                              measures[limit].label);
        else
            rl_check_conclude(result, RL_OUTCOME_ERROR, "The budget cannot be judged: %s.",
                              unknown);
        return false;
    }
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
    if (!judge(result, RL_LIMIT_MEMORY, (double)total.value, total.source,
               total.source ? NULL : "the size of a structure is not known"))
        return;
    if (check->comparison)
        rl_check_blame_growth(check, result);
    g_autofree char *what = g_strconcat("of memory, ", rl_provenance_name(total.source), NULL);
    if (result->suspects->len == 0)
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
    if (!largest)
        unknown = "the capture has no TLAS";
    RlCheckResult *result = add_result(check, RL_LIMIT_INSTANCES, most, NULL, RL_NONE);
    double count = largest ? (double)largest->tally.instances : NAN;
    if (!judge(result, RL_LIMIT_INSTANCES, count, RL_UNKNOWN, unknown) || !largest)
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

/* What grew since the baseline, or else what takes most. */
static bool blame_loops(RlCheck *check, RlCheckResult *result, RlJob *job, GError **error) {
    if (check->comparison)
        rl_check_blame_rises(
            check, result, &rl_comparison_dispatch(check->comparison, result->dispatch)->loop_rises,
            "loops");
    if (result->suspects->len > 0)
        return true;
    g_autoptr(RlBreakdown) breakdown =
        rl_breakdown_new(check->analysis, result->dispatch, NULL, job, error);
    if (!breakdown)
        return false;
    uint32_t count = rl_analysis_capture(check->analysis)->blas_count;
    RlGreatest loops = {0};
    for (uint32_t i = 0; i < count; i++)
        rl_greatest_add(&loops, i,
                        (double)breakdown->blases[i].loops / (double)MAX(breakdown->rays, 1));
    rl_check_blame_greatest(check, result, &loops, RL_UNIT_PER_RAY, "loops per ray, modelled");
    return true;
}

static bool check_loops(RlCheck *check, RlLimit limit, RlCheckResult *result, RlJob *job,
                        GError **error) {
    RlDispatchTotals totals;
    if (!rl_dispatch_totals(check->analysis, result->dispatch, RL_COUNTERS_BEST, &totals, job,
                            error))
        return false;
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    const char *unknown = rl_why_incomplete(&capture->dispatches[result->dispatch], &totals);
    uint32_t percentile = 0;
    if (!unknown && limit == RL_LIMIT_P99_LOOPS &&
        !rl_ray_loops_percentile_99(check->analysis, result->dispatch, totals.replayed, &percentile,
                                    job, error))
        return false;
    double value = limit == RL_LIMIT_P99_LOOPS ? percentile : rl_loops_per_ray(&totals);
    return !judge(result, limit, value, totals.counters_source, unknown) ||
           blame_loops(check, result, job, error);
}

/* The strictest limit among the markers that match, or else the overall one. */
static double limit_for(const RlBudget *budget, const char *marker, RlLimit limit) {
    double most = NAN;
    for (guint i = 0; i < budget->markers->len; i++) {
        const RlLimits *limits = &g_array_index(budget->markers, RlLimits, i);
        if (rl_marker_matches(marker, limits->marker))
            most = fmin(most, limits->values[limit]);
    }
    return isnan(most) ? budget->overall.values[limit] : most;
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
}

bool rl_check_budget(RlCheck *check, const RlBudget *budget, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    const double *overall = budget->overall.values;
    if (!isnan(overall[RL_LIMIT_MEMORY]))
        check_memory(check, overall[RL_LIMIT_MEMORY]);
    if (!isnan(overall[RL_LIMIT_INSTANCES]) &&
        !check_instances(check, overall[RL_LIMIT_INSTANCES], job, error))
        return false;
    for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++)
        if (capture->dispatch_count == 0 && !isnan(overall[limit]))
            judge(add_result(check, limit, overall[limit], NULL, RL_NONE), limit, NAN, RL_UNKNOWN,
                  "the capture has no dispatches");

    g_auto(GStrv) titles = rl_dispatch_titles(capture);
    g_auto(GStrv) markers = g_new0(char *, (size_t)capture->dispatch_count + 1);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        markers[i] = rl_dispatch_marker(&capture->dispatches[i]);
    for (guint i = 0; i < budget->markers->len; i++)
        check_marker_exists(check, g_array_index(budget->markers, RlLimits, i).marker, markers);
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++) {
            double most = limit_for(budget, markers[i], limit);
            if (!isnan(most) &&
                !check_loops(check, limit, add_result(check, limit, most, titles[i], i), job,
                             error))
                return false;
        }
    return true;
}

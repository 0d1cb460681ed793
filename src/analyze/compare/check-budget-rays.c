/* A budget's limits on the rays of each dispatch, and on those of each kind. */
#include "analyze/compare/check-limit.h"
#include "analyze/compare/kind-pattern.h"
#include "analyze/compare/markers.h"
#include "analyze/compare/nearest.h"
#include "analyze/compare/ray-loops.h"
#include "analyze/compare/rerun.h"
#include "analyze/frame/breakdown.h"
#include "capture/writer/order.h"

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

static bool blame_kind(const Judging *judging, RlCheckResult *result, const RlFrameKind *kind,
                       GError **error) {
    const RlCheck *check = judging->check;
    g_autoptr(RlBreakdown) breakdown = rl_breakdown_new(
        check->analysis, result->dispatch, NULL,
        &(RlRaySelection){.has_kind = true, .kind = kind->index}, judging->job, error);
    if (!breakdown)
        return false;
    RlGreatest loops = {0};
    for (uint32_t i = 0; i < rl_analysis_capture(check->analysis)->blas_count; i++)
        rl_greatest_add(&loops, i, rl_per_ray(breakdown->blases[i].loops, breakdown->rays));
    g_autofree char *what = g_strconcat("loops per ray of ", kind->kind->name, ", modelled", NULL);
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
    rl_limit_leave_unjudged(result, limit, "it traced no rays", RL_CAUSE_NO_RAYS,
                            had_none || g_hash_table_contains(judging->with_rays[limit], limits));
}

/* The part of a dispatch that a limit is about: one kind, or for a limit on a sum, several. */
typedef struct {
    RlFrameKind costliest;
    RlDispatchTotals totals;
} Part;

/* `part` is NULL for the whole dispatch. */
static bool check_rays(const Judging *judging, RlCheckResult *result, const RlLimits *limits,
                       RlLimit limit, const Part *part, GError **error) {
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
    const RlDispatchTotals *own = part ? &part->totals : &totals;
    double value = rl_loops_per_ray(own);
    if (left_out && (!shared || isnan(value))) {
        rl_limit_leave_unjudged(result, limit, "not all of its rays can be counted", RL_CAUSE_GAP,
                                shared);
        return true;
    }
    if (isnan(value) && limit <= RL_LIMIT_P99_LOOPS) {
        judge_no_rays(judging, result, limits, limit);
        return true;
    }
    uint32_t percentile = 0;
    if (limit == RL_LIMIT_P99_LOOPS &&
        !rl_ray_loops_percentile_99(check->analysis, result->dispatch, &totals,
                                    part ? part->costliest.index : RL_NONE, &percentile,
                                    judging->job, error))
        return false;
    if (limit == RL_LIMIT_RAYS) {
        rl_limit_judge(result, limit, (double)own->rays, own->rays_source);
        return true;
    }
    if (limit != RL_LIMIT_MEAN_LOOPS)
        value = limit == RL_LIMIT_LOOPS ? (double)own->loops : percentile;
    return !rl_limit_judge(result, limit, value, own->counters_source) ||
           (part ? blame_kind(judging, result, &part->costliest, error)
                 : blame_loops(judging, result, error));
}

static bool check_dispatches(Judging *judging, char **markers, char **titles, GError **error) {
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
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++) {
            const RlLimits *limits = rl_budget_limits_for(budget, markers[i], limit);
            if (limits && !check_rays(judging,
                                      rl_limit_add_result(judging->check, limit,
                                                          limits->values[limit], titles[i], i),
                                      limits, limit, NULL, error))
                return false;
        }
    return true;
}

static void report_missing_kind(RlCheck *check, const RlLimits *limits, const GArray *kinds) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < kinds->len; i++)
        g_ptr_array_add(names, g_array_index(kinds, RlFrameKind, i).kind->name);
    g_ptr_array_add(names, NULL);
    const char *nearest = rl_nearest_word(limits->kind, (const char *const *)names->pdata);
    g_autofree char *hint =
        nearest ? g_strdup_printf("the nearest is \"%s\"", nearest) : g_strdup("there are no rays");
    RlCheckResult *result = rl_check_add(check, "budget", "kinds", limits->kind, RL_NONE);
    rl_check_conclude(result, RL_OUTCOME_ERROR, "No kind of ray%s matches \"%s\"; %s.",
                      limits->marker ? " under that marker" : "", limits->kind, hint);
    rl_check_set_cause(result, RL_CAUSE_BUDGET_MISFIT);
}

/* Of RlFrameKind. */
static GArray *kinds_under(const Judging *judging, const char *wanted, char **markers,
                           GError **error) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(RlFrameKind));
    for (uint32_t d = 0; markers[d]; d++) {
        if (wanted && !rl_marker_matches(markers[d], wanted))
            continue;
        const RlKinds *kinds =
            rl_dispatch_kinds(judging->check->analysis, d, RL_COUNTERS_BEST, judging->job, error);
        if (!kinds)
            return NULL;
        for (uint32_t i = 0; i < kinds->count; i++)
            g_array_append_vals(all, &(RlFrameKind){d, i, &kinds->kinds[i]}, 1);
    }
    return g_steal_pointer(&all);
}

/* The strictest limits of all the budget's entries that match one kind. */
typedef struct {
    RlFrameKind kind;
    RlLimits limits;
} LimitedKind;

static int in_frame_order(const void *left, const void *right, void *data) {
    const RlFrameKind *a = left, *b = right;
    return a->dispatch != b->dispatch ? RL_ORDER(a->dispatch, b->dispatch)
                                      : RL_ORDER(a->index, b->index);
}

static void tighten(GTree *limited, const RlFrameKind *kind, const RlLimits *limits) {
    LimitedKind *entry = g_tree_lookup(limited, kind);
    if (!entry) {
        entry = g_memdup2(&(LimitedKind){*kind, *limits}, sizeof *entry);
        g_tree_insert(limited, &entry->kind, entry);
    }
    for (RlLimit limit = 0; limit < RL_LIMIT_COUNT; limit++)
        entry->limits.values[limit] = fmin(entry->limits.values[limit], limits->values[limit]);
}

static bool check_part(const Judging *judging, const Part *part, const char *name,
                       const RlLimits *limits, char **titles, GError **error) {
    uint32_t dispatch = part->costliest.dispatch;
    for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++) {
        if (isnan(limits->values[limit]))
            continue;
        RlCheckResult *result = rl_limit_add_result(judging->check, limit, limits->values[limit],
                                                    titles[dispatch], dispatch);
        result->ray_kind = g_strdup(name);
        if (!check_rays(judging, result, limits, limit, part, error))
            return false;
    }
    return true;
}

/* Of one dispatch. Limits on sums hold for the kinds together, and limits on a ray for each. */
static bool limit_matches(const Judging *judging, const RlFrameKind *matches, guint count,
                          const RlLimits *limits, char **titles, GTree *limited, GError **error) {
    RlLimits each = *limits, together = *limits;
    for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; count > 1 && limit < RL_LIMIT_COUNT; limit++)
        (limit <= RL_LIMIT_P99_LOOPS ? &together : &each)->values[limit] = NAN;
    Part part = {matches[0], matches[0].kind->totals};
    for (guint i = 0; i < count; i++)
        tighten(limited, &matches[i], &each);
    for (guint i = 1; i < count; i++) {
        const RlDispatchTotals *more = &matches[i].kind->totals;
        part.totals.rays += more->rays;
        part.totals.uncounted_rays += more->uncounted_rays;
        part.totals.loops += more->loops;
        if (more->loops > part.costliest.kind->totals.loops)
            part.costliest = matches[i];
    }
    g_autofree char *name = g_strdup_printf("%s (%u kinds)", limits->kind, count);
    return count == 1 || check_part(judging, &part, name, &together, titles, error);
}

static bool match_kinds(const Judging *judging, const RlLimits *limits, char **markers,
                        char **titles, GTree *limited, GError **error) {
    RlCheck *check = judging->check;
    g_autoptr(GArray) kinds = kinds_under(judging, limits->marker, markers, error);
    if (!kinds)
        return false;
    bool moved;
    g_autoptr(GArray) matches =
        rl_kinds_matching(rl_analysis_capture(check->analysis), kinds, limits->kind, &moved);
    if (matches->len == 0)
        report_missing_kind(check, limits, kinds);
    else if (moved)
        rl_check_note(check, "No rays come from the line in \"%s\", so the nearest is taken: %s.",
                      limits->kind, g_array_index(matches, RlFrameKind, 0).kind->name);
    const RlFrameKind *all = (const RlFrameKind *)matches->data;
    for (guint first = 0, end = 0; first < matches->len; first = end) {
        while (end < matches->len && all[end].dispatch == all[first].dispatch)
            end++;
        if (!limit_matches(judging, all + first, end - first, limits, titles, limited, error))
            return false;
    }
    return true;
}

static bool check_kinds(const Judging *judging, char **markers, char **titles, GError **error) {
    const GArray *entries = judging->options->budget->kinds;
    g_autoptr(GTree) limited = g_tree_new_full(in_frame_order, NULL, NULL, g_free);
    for (guint i = 0; i < entries->len; i++)
        if (!match_kinds(judging, &g_array_index(entries, RlLimits, i), markers, titles, limited,
                         error))
            return false;
    for (GTreeNode *node = g_tree_node_first(limited); node; node = g_tree_node_next(node)) {
        const LimitedKind *entry = g_tree_node_value(node);
        const RlKind *kind = entry->kind.kind;
        if (!check_part(judging, &(Part){entry->kind, kind->totals}, kind->name, &entry->limits,
                        titles, error))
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

bool rl_check_budget_of_rays(RlCheck *check, const RlCheckOptions *options, RlJob *job,
                             GError **error) {
    const RlBudget *budget = options->budget;
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    const double *overall = budget->overall.values;
    for (RlLimit limit = RL_LIMIT_MEAN_LOOPS; limit < RL_LIMIT_COUNT; limit++)
        if (capture->dispatch_count == 0 && !isnan(overall[limit]))
            rl_limit_leave_unjudged(
                rl_limit_add_result(check, limit, overall[limit], NULL, RL_NONE), limit,
                "the capture has no dispatches", RL_CAUSE_NO_RAYS, false);

    g_auto(GStrv) markers = rl_dispatch_markers(capture);
    for (guint i = 0; i < budget->markers->len; i++)
        check_marker_exists(check, g_array_index(budget->markers, RlLimits, i).marker, markers);
    g_auto(RlRerunner) rerunner = rl_rerunner(rl_analysis_tracer(check->analysis), job);
    g_auto(GStrv) titles = rl_dispatch_titles(capture);
    Judging judging = {check, options, &rerunner, .job = job};
    for (RlLimit limit = 0; limit < RL_LIMIT_COUNT; limit++)
        judging.with_rays[limit] = g_hash_table_new(NULL, NULL);
    bool done = check_dispatches(&judging, markers, titles, error) &&
                check_kinds(&judging, markers, titles, error);
    for (RlLimit limit = 0; limit < RL_LIMIT_COUNT; limit++)
        g_hash_table_unref(judging.with_rays[limit]);
    return done;
}

/* What is wrong with the capture itself, and what it does not show. */
#include "analyze/advisor/advice.h"
#include "analyze/compare/check-parts.h"
#include "analyze/compare/markers.h"

enum { WARNINGS_QUOTED = 5 };

static void check_damage(RlCheck *check, const RlSummary *summary, bool has_gaps) {
    RlCheckResult *result = rl_check_add(check, "capture", "damage", NULL, RL_NONE);
    if (!summary->damaged) {
        rl_check_conclude(result, RL_OUTCOME_PASSED, "%s",
                          has_gaps ? "The file is not damaged." : "The capture is whole.");
        return;
    }
    rl_check_conclude(result, RL_OUTCOME_FAILED, "Part of the capture is damaged.");
    rl_check_set_cause(result, RL_CAUSE_DAMAGE);
    GString *remark = g_string_new(NULL);
    for (guint i = 0; i < MIN(summary->warnings->len, WARNINGS_QUOTED); i++)
        g_string_append_printf(remark, "%s%s", i ? " " : "", (char *)summary->warnings->pdata[i]);
    result->remark = g_string_free(remark, remark->len == 0);
}

static const RlFinding *find_rule(const GPtrArray *findings, const char *rule) {
    for (guint i = 0; findings && i < findings->len; i++)
        if (g_str_equal(((const RlFinding *)findings->pdata[i])->rule, rule))
            return findings->pdata[i];
    return NULL;
}

/* A fault of random rays affects a few more or fewer in each run; one more object is never noise.
 */
static void check_error(RlCheck *check, const RlFinding *finding, const RlFinding *known,
                        double max_regression) {
    RlCheckResult *result = rl_check_add(check, "capture", finding->rule, NULL, RL_NONE);
    result->value = (double)finding->affected;
    if (known) {
        bool spread = finding->object_count > known->object_count;
        result->baseline = (double)known->affected;
        result->limit = floor(result->baseline * (1 + (spread ? 0 : max_regression / 100)));
    }
    bool passes = result->value <= result->limit;
    rl_check_conclude(
        result, passes ? RL_OUTCOME_PASSED : RL_OUTCOME_FAILED, "%s: %s affected%s%s%s.",
        finding->title, rl_text_count(finding->affected).text, known ? ", and " : "",
        known ? rl_text_count(known->affected).text : "", known ? " in the baseline" : "");
    if (passes) {
        rl_check_note(check, "An error that the baseline has too: %s", finding->message);
        return;
    }
    result->cause = finding->message;
    result->remark = g_strdup(finding->fix);
    if (g_str_equal(finding->rule, "invalid-rays"))
        check->invalid_rays = result->cause;
    for (guint o = 0; o < MIN(finding->objects->len, RL_MAX_CONTRIBUTORS); o++) {
        const RlFindingObject *object = &g_array_index(finding->objects, RlFindingObject, o);
        rl_check_add_contributor(result, (RlContributor){{RL_NONE, object->blas},
                                                         g_strdup(object->title),
                                                         g_strdup(object->evidence)});
    }
}

static bool check_errors(RlCheck *check, const RlCheckOptions *options, bool has_gaps, RlJob *job,
                         GError **error) {
    const GPtrArray *findings = check->errors = rl_advice_errors(check->analysis, job, error);
    bool compares = findings && findings->len > 0 && options->baseline;
    g_autoptr(GPtrArray) known = compares ? rl_advice_errors(options->baseline, job, error) : NULL;
    if (!findings || (compares && !known))
        return false;
    if (findings->len == 0)
        rl_check_conclude(rl_check_add(check, "capture", "errors", NULL, RL_NONE),
                          RL_OUTCOME_PASSED, "The advisor finds no error%s.",
                          has_gaps ? " in what the capture shows" : "");
    for (guint i = 0; i < findings->len; i++) {
        const RlFinding *finding = findings->pdata[i];
        check_error(check, finding, find_rule(known, finding->rule), options->max_regression);
    }
    return true;
}

bool rl_check_baseline_shares_gaps(const RlCheck *check, uint32_t dispatch, double max_regression) {
    if (!check->comparison)
        return false;
    const RlDispatchChange *row = rl_comparison_dispatch(check->comparison, dispatch);
    const RlDispatchGroup *group = g_hash_table_lookup(check->comparison->groups, &row->group);
    const RlGaps *gaps = group ? group->sum.gaps : row->gaps;
    return rl_gaps_within(&gaps[RL_AFTER], &gaps[RL_BEFORE], max_regression);
}

/* A comparison may replay what the GPU counted, which has gaps of its own. */
static RlGaps gaps_of(const RlCheck *check, const RlSummary *summary, uint32_t dispatch) {
    const RlDispatchSummary *card = &summary->dispatches[dispatch];
    return check->comparison ? rl_comparison_dispatch(check->comparison, dispatch)->gaps[RL_AFTER]
                             : rl_gaps_of(card->dispatch, &card->totals);
}

static void report_gaps(RlCheck *check, const RlCheckOptions *options, const RlGaps *gaps,
                        const char *title, uint32_t dispatch) {
    g_autofree char *text = rl_gaps_text(gaps);
    g_autofree char *marker =
        rl_dispatch_marker(&rl_analysis_capture(check->analysis)->dispatches[dispatch]);
    bool shared = rl_check_baseline_shares_gaps(check, dispatch, options->max_regression);
    bool needed =
        options->baseline ? !shared : options->budget && !rl_budget_frees(options->budget, marker);
    RlCheckResult *result = rl_check_add(check, "capture", "completeness", title, dispatch);
    if (!needed) {
        rl_check_conclude(result, RL_OUTCOME_SKIPPED, "Not judged in full: %s.%s", text,
                          shared ? " The baseline has the same gap." : "");
        return;
    }
    rl_check_conclude(result, RL_OUTCOME_ERROR, "It cannot be judged: %s.", text);
    rl_check_set_cause(result, RL_CAUSE_GAP);
    const char *old =
        check->comparison
            ? rl_comparison_dispatch(check->comparison, dispatch)->incomplete[RL_BEFORE]
            : NULL;
    if (old)
        result->remark =
            g_strdup_printf("The baseline's gap is smaller, or of another kind: %s.", old);
    else if (!options->baseline)
        result->remark = g_strdup("To leave its rays out, set their limits on loops to \"inf\".");
}

bool rl_check_capture(RlCheck *check, const RlSummary *summary, const RlCheckOptions *options,
                      RlJob *job, GError **error) {
    uint32_t count = summary->capture->dispatch_count;
    bool has_gaps = false, has_rays = false;
    for (uint32_t i = 0; i < count; i++) {
        RlGaps gaps = gaps_of(check, summary, i);
        has_gaps |= rl_gaps_any(&gaps);
        has_rays |= summary->dispatches[i].totals.rays > 0;
    }
    check_damage(check, summary, has_gaps);
    if (!check_errors(check, options, has_gaps, job, error))
        return false;
    if (count > 0 && !has_rays && !has_gaps)
        rl_check_conclude(rl_check_add(check, "capture", "completeness", NULL, RL_NONE),
                          RL_OUTCOME_SKIPPED, "No ray was judged: the dispatches traced none.");
    g_auto(GStrv) titles = rl_dispatch_titles(summary->capture);
    for (uint32_t i = 0; i < count; i++) {
        RlGaps gaps = gaps_of(check, summary, i);
        if (rl_gaps_any(&gaps))
            report_gaps(check, options, &gaps, titles[i], i);
    }
    return true;
}

#include "advisor/advice.h"
#include "analysis/summary.h"
#include "compare/check-parts.h"

enum { WARNINGS_QUOTED = 5 };

const char *rl_outcome_name(RlOutcome outcome) {
    static const char *const names[RL_OUTCOME_COUNT] = {"passed", "failed", "error"};
    return names[outcome];
}

static void clear_suspect(void *data) {
    RlSuspect *suspect = data;
    g_free(suspect->title);
    g_free(suspect->evidence);
}

static void free_result(void *data) {
    RlCheckResult *result = data;
    g_free(result->subject);
    g_free(result->message);
    g_free(result->remark);
    g_array_unref(result->suspects);
    g_free(result);
}

RlCheckResult *rl_check_add(RlCheck *check, const char *kind, const char *metric,
                            const char *subject, uint32_t dispatch) {
    RlCheckResult *result = g_new(RlCheckResult, 1);
    *result = (RlCheckResult){kind, metric, g_strdup(subject), dispatch, RL_OUTCOME_PASSED};
    result->value = result->baseline = result->limit = NAN;
    result->suspects = g_array_new(FALSE, FALSE, sizeof(RlSuspect));
    g_array_set_clear_func(result->suspects, clear_suspect);
    g_ptr_array_add(check->results, result);
    return result;
}

void rl_check_conclude(RlCheckResult *result, RlOutcome outcome, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    result->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    result->outcome = outcome;
}

void rl_check_add_suspect(RlCheckResult *result, RlSuspect suspect) {
    g_array_append_val(result->suspects, suspect);
}

static void check_damage(RlCheck *check, const RlSummary *summary) {
    RlCheckResult *result = rl_check_add(check, "capture", "damage", NULL, RL_NONE);
    if (!summary->damaged) {
        rl_check_conclude(result, RL_OUTCOME_PASSED, "The capture is whole.");
        return;
    }
    rl_check_conclude(result, RL_OUTCOME_FAILED, "Part of the capture is damaged.");
    GString *remark = g_string_new(NULL);
    for (guint i = 0; i < MIN(summary->warnings->len, WARNINGS_QUOTED); i++)
        g_string_append_printf(remark, "%s%s", i ? " " : "", (char *)summary->warnings->pdata[i]);
    result->remark = g_string_free(remark, remark->len == 0);
}

static bool has_as_many(const GPtrArray *findings, const RlFinding *finding) {
    for (guint i = 0; findings && i < findings->len; i++) {
        const RlFinding *other = findings->pdata[i];
        if (g_str_equal(other->rule, finding->rule))
            return other->object_count >= finding->object_count;
    }
    return false;
}

static bool check_errors(RlCheck *check, RlAnalysis *baseline, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) findings = rl_advice_errors(check->analysis, job, error);
    bool compares = findings && findings->len > 0 && baseline;
    g_autoptr(GPtrArray) known = compares ? rl_advice_errors(baseline, job, error) : NULL;
    if (!findings || (compares && !known))
        return false;
    if (findings->len == 0)
        rl_check_conclude(rl_check_add(check, "capture", "errors", NULL, RL_NONE),
                          RL_OUTCOME_PASSED, "The advisor finds no error.");
    for (guint i = 0; i < findings->len; i++) {
        const RlFinding *finding = findings->pdata[i];
        RlCheckResult *result = rl_check_add(check, "capture", finding->rule, NULL, RL_NONE);
        if (has_as_many(known, finding)) {
            rl_check_conclude(result, RL_OUTCOME_PASSED, "It is no worse than in the baseline.");
            g_ptr_array_add(check->notes, g_strdup_printf("An error that the baseline has too: %s",
                                                          finding->message));
            continue;
        }
        rl_check_conclude(result, RL_OUTCOME_FAILED, "%s", finding->message);
        result->remark = g_strdup(finding->fix);
        for (guint o = 0; o < MIN(finding->objects->len, RL_MAX_SUSPECTS); o++) {
            const RlCulprit *culprit = &g_array_index(finding->objects, RlCulprit, o);
            rl_check_add_suspect(result, (RlSuspect){{RL_NONE, culprit->blas},
                                                     g_strdup(culprit->title),
                                                     g_strdup(culprit->evidence)});
        }
    }
    return true;
}

RlCheck *rl_check_new(RlAnalysis *analysis, const RlCheckOptions *options, RlJob *job,
                      GError **error) {
    g_autoptr(RlCheck) check = g_new0(RlCheck, 1);
    check->analysis = rl_analysis_ref(analysis);
    check->results = g_ptr_array_new_with_free_func(free_result);
    check->notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(RlSummary) summary = rl_summary_compute(analysis, job, error);
    if (!summary)
        return NULL;
    check_damage(check, summary);
    if (!check_errors(check, options->baseline, job, error))
        return NULL;
    if (options->baseline) {
        g_autoptr(RlSummary) old = rl_summary_compute(options->baseline, job, error);
        if (!old)
            return NULL;
        if (old->damaged)
            rl_check_conclude(
                rl_check_add(check, "regression", "baseline", NULL, RL_NONE), RL_OUTCOME_ERROR,
                "Part of the baseline is damaged, so nothing can be held against it.");
        else
            check->comparison = rl_comparison_new(options->baseline, analysis, job, error);
        if (!old->damaged && !check->comparison)
            return NULL;
    }
    if (check->comparison)
        rl_check_baseline(check, options->max_regression);
    if (options->budget && !rl_check_budget(check, options->budget, job, error))
        return NULL;
    for (guint i = 0; i < check->results->len; i++) {
        RlOutcome outcome = ((const RlCheckResult *)check->results->pdata[i])->outcome;
        check->counts[outcome]++;
        check->outcome = summary->damaged ? RL_OUTCOME_FAILED : MAX(check->outcome, outcome);
    }
    return g_steal_pointer(&check);
}

void rl_check_free(RlCheck *check) {
    if (!check)
        return;
    g_ptr_array_unref(check->results);
    g_ptr_array_unref(check->notes);
    rl_comparison_unref(check->comparison);
    rl_analysis_unref(check->analysis);
    g_free(check);
}

char *rl_check_result_name(const RlCheckResult *result) {
    return result->subject ? g_strconcat(result->subject, ": ", result->metric, NULL)
                           : g_strdup(result->metric);
}

char *rl_check_tally(const RlCheck *check) {
    uint32_t failed = check->counts[RL_OUTCOME_FAILED], unjudged = check->counts[RL_OUTCOME_ERROR];
    guint all = check->results->len;
    if (failed && unjudged)
        return g_strdup_printf("%u of %u checks failed, and %u could not be judged", failed, all,
                               unjudged);
    if (failed || unjudged)
        return g_strdup_printf("%u of %u checks %s", failed + unjudged, all,
                               failed ? "failed" : "could not be judged");
    return g_strdup_printf("All %u checks passed", all);
}

#include "analyze/compare/verdicts.h"

#include <string.h>

RlCheck *check_of(RlCapture *capture, RlCapture *baseline, const char *json, double percent) {
    g_autoptr(GError) error = NULL;
    g_autofree char *text = json ? g_strdelimit(g_strdup(json), "'", '"') : NULL;
    g_autoptr(RlBudget) budget = text ? rl_budget_parse(text, strlen(text), &error) : NULL;
    g_assert_no_error(error);
    g_autoptr(RlAnalysis) analysis = analyse(capture);
    g_autoptr(RlAnalysis) old = baseline ? analyse(baseline) : NULL;
    RlCheck *check = rl_check_new(analysis, &(RlCheckOptions){old, budget, percent}, NULL, &error);
    g_assert_no_error(error);
    return check;
}

void expect_check(RlCheck *check, RlOutcome outcome, const char *expected) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < check->results->len; i++) {
        const RlCheckResult *result = check->results->pdata[i];
        if (result->outcome < RL_OUTCOME_FAILED)
            continue;
        g_assert_nonnull(result->cause);
        g_autofree char *name = rl_check_result_name(result);
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", name);
        if (result->contributors->len)
            g_string_append_printf(text, " (%s)",
                                   ((RlContributor *)result->contributors->data)->title);
    }
    g_assert_cmpstr(text->str, ==, expected);
    g_assert_cmpint(check->outcome, ==, outcome);
    rl_check_free(check);
}

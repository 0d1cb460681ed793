/* A budget in any encoding. One that is accepted must set only limits that can be judged. */
#include "analyze/compare/budget.h"
#include "fuzz/fuzz.h"

static void check_limits(const RlLimits *limits) {
    for (size_t i = 0; i < RL_LIMIT_COUNT; i++)
        g_assert_true(isnan(limits->values[i]) || limits->values[i] >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(RlBudget) budget = rl_budget_parse(data, size, &error);
    g_assert_true(budget ? !error : error && g_utf8_validate(error->message, -1, NULL));
    if (!budget)
        return 0;
    check_limits(&budget->overall);
    for (guint i = 0; i < budget->markers->len; i++) {
        const RlLimits *limits = &g_array_index(budget->markers, RlLimits, i);
        check_limits(limits);
        g_assert_true(g_utf8_validate(limits->marker, -1, NULL));
    }
    return 0;
}

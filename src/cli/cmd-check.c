#include "cli/command.h"
#include "present/report/check-writer.h"
#include "present/report/report.h"

#include <string.h>

static char *baseline_path, *budget_argument, *max_regression, *report_folder;
static gboolean json;

static const GOptionEntry options[] = {
    {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline_path,
     "Fail on a regression against this capture", "FILE"},
    {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget_argument,
     "Fail past these limits: a file, or the JSON itself", "JSON"},
    {"max-regression", 0, 0, G_OPTION_ARG_STRING, &max_regression,
     "The rise that is allowed over the baseline (default 5)", "PERCENT"},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &report_folder,
     "Write index.html and junit.xml to this folder", "DIR"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static const char details[] =
    "A budget may have any of these keys:\n"
    "  {\"memory\": \"64 MiB\", \"instances\": 5000, \"comment\": \"Level 1\",\n"
    "   \"mean_loops_per_ray\": 60, \"p99_loops_per_ray\": 200,\n"
    "   \"markers\": {\"Shadows\": {\"mean_loops_per_ray\": 40, \"p99_loops_per_ray\": "
    "150}}}\n\n"
    "Exit status: 0 if all checks pass, 1 if one fails, 2 if one cannot be judged.";

static bool parse_percent(double *percent, GError **error) {
    if (!baseline_path)
        return rl_fail(error, RL_ERROR_USAGE, "--max-regression needs --baseline");
    char *end;
    *percent = g_ascii_strtod(max_regression, &end);
    return (end != max_regression && (!*end || strcmp(end, "%") == 0) && isfinite(*percent) &&
            *percent >= 0) ||
           rl_fail(error, RL_ERROR_USAGE,
                   "--max-regression \"%s\": expected a percentage from 0 up, such as 2.5",
                   max_regression);
}

static RlBudget *read_budget(GError **error) {
    if (budget_argument[strspn(budget_argument, " \t\r\n")] != '{' ||
        g_file_test(budget_argument, G_FILE_TEST_EXISTS))
        return rl_budget_load(budget_argument, error);
    RlBudget *budget = rl_budget_parse(budget_argument, strlen(budget_argument), error);
    if (!budget)
        g_prefix_error(error, "--budget: ");
    return budget;
}

static RlCheck *make_check(RlInvocation *invocation, GError **error) {
    RlCheckOptions chosen = {.max_regression = RL_DEFAULT_MAX_REGRESSION};
    if (max_regression && !parse_percent(&chosen.max_regression, error))
        return NULL;
    g_autoptr(RlBudget) budget = budget_argument ? read_budget(error) : NULL;
    if (budget_argument && !budget)
        return NULL;
    g_autoptr(RlAnalysis) analysis = rl_cli_open(invocation, invocation->arguments[0], error);
    g_autoptr(RlAnalysis) baseline =
        analysis && baseline_path ? rl_cli_open(invocation, baseline_path, error) : NULL;
    if (!analysis || (baseline_path && !baseline))
        return NULL;
    chosen.budget = budget;
    chosen.baseline = baseline;
    return rl_check_new(analysis, &chosen, invocation->job, error);
}

static bool run(RlInvocation *invocation, GError **error) {
    static const int statuses[RL_OUTCOME_COUNT] = {
        [RL_OUTCOME_FAILED] = RL_EXIT_CHECK_FAILED, [RL_OUTCOME_ERROR] = RL_EXIT_ERROR};
    const char *const inputs[] = {invocation->arguments[0], baseline_path, budget_argument};
    if (report_folder && !rl_report_prepare(report_folder, inputs, G_N_ELEMENTS(inputs), error))
        return false;
    g_autoptr(GError) problem = NULL;
    g_autoptr(RlCheck) check = make_check(invocation, &problem);
    if (!check) {
        /* An older report must not stand in for this run, least of all one that passed. */
        if (report_folder && problem && problem->code != RL_ERROR_CANCELLED)
            rl_report_write_error(problem->message, report_folder, inputs, G_N_ELEMENTS(inputs),
                                  NULL);
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    /* The report comes first, so that a reader who closes the pipe early does not prevent it. */
    bool reported = !report_folder || rl_report_write(check, report_folder, invocation->job, error);
    for (guint i = 0; i < check->results->len; i++) {
        const RlCheckResult *result = check->results->pdata[i];
        g_autofree char *name = rl_check_result_name(result);
        if (result->outcome == RL_OUTCOME_ERROR)
            rl_cli_warn("%s: %s", name, result->message);
    }
    rl_cli_hide_progress();
    if (json)
        rl_check_write_json(check, stdout);
    else
        rl_check_write_text(check, stdout);
    invocation->exit_status = statuses[check->outcome];
    return reported;
}

const RlCommand rl_command_check = {
    .name = "check",
    .usage = "FILE",
    .summary = "Fail on errors, a budget or a regression, for CI",
    .details = details,
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};

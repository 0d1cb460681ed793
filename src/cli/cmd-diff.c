#include "cli/command.h"
#include "present/report/diff-writer.h"

static gboolean json;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool run(RlInvocation *invocation, GError **error) {
    g_autoptr(RlAnalysis) before = rl_cli_open(invocation, invocation->arguments[0], error);
    g_autoptr(RlAnalysis) after =
        before ? rl_cli_open(invocation, invocation->arguments[1], error) : NULL;
    g_autoptr(RlComparison) comparison =
        after ? rl_comparison_new(before, after, invocation->job, error) : NULL;
    if (!comparison)
        return false;
    rl_cli_hide_progress();
    if (json)
        rl_comparison_write_json(comparison, stdout);
    else
        rl_comparison_write_text(comparison, stdout);
    return true;
}

const RlCommand rl_command_diff = {
    .name = "diff",
    .usage = "BEFORE AFTER",
    .summary = "Say what changed between two captures, and what it cost",
    .options = options,
    .arguments = 2,
    .traces = true,
    .run = run,
};

#include "base/text.h"
#include "cli/command.h"
#include "present/report/summary-writer.h"

static gboolean json;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool run(RlInvocation *invocation, GError **error) {
    g_autoptr(RlAnalysis) analysis = rl_cli_open(invocation, invocation->arguments[0], error);
    if (!analysis)
        return false;
    const RlCapture *capture = rl_analysis_capture(analysis);
    guint printed = capture->warnings->len + (rl_no_rays_warning(capture) != NULL);
    rl_analysis_keep_totals_only(analysis);
    g_autoptr(RlSummary) summary = rl_summary_compute(analysis, invocation->job, error);
    RlFirstView view;
    if (!summary || (json && !rl_main_view(analysis, &view, invocation->job, error)))
        return false;
    /* The first warnings were printed when it opened. */
    g_autofree char *name = rl_text_from_path(invocation->arguments[0]);
    for (guint i = printed; i < summary->warnings->len; i++)
        rl_cli_warn("%s: warning: %s", name, (const char *)summary->warnings->pdata[i]);
    rl_cli_hide_progress();
    if (json)
        rl_summary_write_json(summary, &view, stdout);
    else
        rl_summary_write_text(summary, stdout);
    return true;
}

const RlCommand rl_command_info = {
    .name = "info",
    .usage = "FILE",
    .summary = "Print the Summary and the system information",
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};

#include "analysis/catalogue.h"
#include "cli/command.h"
#include "export/table-writer.h"

#include <string.h>
#include <unistd.h>

static const int UNSET = G_MININT;
static int tlas = G_MININT, blas, dispatch, launch, ray, limit = G_MAXINT;
static gboolean json, csv, descending, replayed;
static char *sort, *filter;

static const GOptionEntry options[] = {
    {"tlas", 0, 0, G_OPTION_ARG_INT, &tlas, "The TLAS (default 0; for blases, all)", "N"},
    {"blas", 0, 0, G_OPTION_ARG_INT, &blas, "The BLAS (default 0)", "N"},
    {"dispatch", 0, 0, G_OPTION_ARG_INT, &dispatch, "The dispatch (default 0)", "N"},
    {"launch", 0, 0, G_OPTION_ARG_INT, &launch, "For steps: the launch index (default 0)", "N"},
    {"ray", 0, 0, G_OPTION_ARG_INT, &ray, "For steps: the ray within the launch (default 0)", "N"},
    {"replay", 0, 0, G_OPTION_ARG_NONE, &replayed, "Show replayed counts, not measured ones", NULL},
    {"sort", 0, 0, G_OPTION_ARG_STRING, &sort, "Sort by this column", "COLUMN"},
    {"descending", 0, 0, G_OPTION_ARG_NONE, &descending, "Sort the largest first", NULL},
    {"filter", 0, 0, G_OPTION_ARG_STRING, &filter, "Keep rows that show all these words", "TEXT"},
    {"limit", 0, 0, G_OPTION_ARG_INT, &limit, "Print at most this many rows", "N"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    {"csv", 0, 0, G_OPTION_ARG_NONE, &csv, "Print CSV", NULL},
    G_OPTION_ENTRY_NULL,
};

static char *describe(void) {
    GString *text = g_string_new("Tables:\n");
    for (const RlTableKind *kind = rl_table_kinds(); kind->name; kind++)
        g_string_append_printf(text, "  %-16s%s\n", kind->name, kind->description);
    return g_string_free(text, FALSE);
}

static bool choose_scope(const RlTableKind *kind, const RlCapture *capture, RlTableScope *scope,
                         GError **error) {
    bool all_tlases = tlas == UNSET && kind->about != RL_ABOUT_TLAS;
    *scope = (RlTableScope){.tlas = all_tlases      ? RL_NONE
                                    : tlas == UNSET ? 0
                                                    : (uint32_t)tlas,
                            .blas = (uint32_t)blas,
                            .dispatch = (uint32_t)dispatch,
                            .launch = (uint32_t)launch,
                            .ray = (uint32_t)ray,
                            .counters = replayed ? RL_COUNTERS_REPLAYED : RL_COUNTERS_BEST};
    if (!all_tlases && !rl_cli_check_index((int)scope->tlas, capture->tlas_count, "TLAS", error))
        return false;
    if (kind->about == RL_ABOUT_BLAS)
        return rl_cli_check_index(blas, capture->blas_count, "BLAS", error);
    if (kind->about >= RL_ABOUT_DISPATCH &&
        !rl_cli_check_index(dispatch, capture->dispatch_count, "dispatch", error))
        return false;
    return kind->about != RL_ABOUT_RAY ||
           rl_cli_check_index(launch, rl_dispatch_launches(&capture->dispatches[dispatch]),
                              "launch", error);
}

static bool warn_about_rays(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                            GError **error) {
    const RlCensus *census =
        rl_dispatch_census(&rl_analysis_capture(analysis)->dispatches[scope->dispatch], job, error);
    RlDispatchTotals totals;
    if (census && census->damage)
        rl_cli_warn("warning: %s", census->damage);
    if (census && census->incomplete)
        rl_cli_warn("warning: dispatch %u is incomplete: %s", scope->dispatch, census->incomplete);
    if (rl_dispatch_peek_totals(analysis, scope->dispatch, scope->counters, &totals) &&
        totals.lost_launches)
        rl_cli_warn("warning: some rays of dispatch %u are damaged, and are left out",
                    scope->dispatch);
    return census != NULL;
}

static bool print_table(const RlTable *table, RlJob *job, GError **error) {
    RlTableQuery query = {filter, sort ? rl_table_find_column(table, sort) : RL_NONE, descending};
    if (sort && query.sort_column == RL_NONE)
        return rl_fail(error, RL_ERROR_USAGE, "--sort \"%s\": the table has no such column", sort);
    uint32_t count;
    g_autofree uint32_t *rows = rl_table_query(table, &query, &count, job, error);
    if (!rows)
        return false;
    if (rl_table_rows(table) == 0 && !json && !csv)
        rl_cli_warn("%s", rl_table_empty_text(table));
    /* A bar would get in among the rows on a terminal. */
    g_autoptr(RlJob) writing = isatty(STDOUT_FILENO) ? rl_job_new_quiet(job) : rl_job_ref(job);
    rl_cli_hide_progress();
    RlTableFormat format = json ? RL_TABLE_JSON : csv ? RL_TABLE_CSV : RL_TABLE_TEXT;
    return rl_table_write(table, rows, MIN(count, (uint32_t)limit), format, stdout, writing, error);
}

static bool run(RlInvocation *invocation, GError **error) {
    const RlTableKind *kind = rl_table_kinds();
    while (kind->name && g_ascii_strcasecmp(kind->name, invocation->arguments[1]) != 0)
        kind++;
    if (!kind->name)
        return rl_fail(error, RL_ERROR_USAGE, "unknown table \"%s\"; see raylens-cli list --help",
                       invocation->arguments[1]);
    if (json && csv)
        return rl_fail(error, RL_ERROR_USAGE, "choose one of --json and --csv");
    if (limit < 0)
        return rl_fail(error, RL_ERROR_USAGE, "--limit %d: expected 0 or more", limit);

    g_autoptr(RlAnalysis) analysis = rl_cli_open(invocation, invocation->arguments[0], error);
    RlTableScope scope;
    if (!analysis || !choose_scope(kind, rl_analysis_capture(analysis), &scope, error))
        return false;
    g_autoptr(RlTable) table = kind->make(analysis, &scope, invocation->job, error);
    if (!table || (kind->about >= RL_ABOUT_DISPATCH &&
                   !warn_about_rays(analysis, &scope, invocation->job, error)))
        return false;
    return print_table(table, invocation->job, error);
}

const RlCommand rl_command_list = {
    .name = "list",
    .usage = "FILE TABLE",
    .summary = "Print one of the window's tables",
    .describe = describe,
    .options = options,
    .min_arguments = 2,
    .max_arguments = 2,
    .traces = true,
    .run = run,
};

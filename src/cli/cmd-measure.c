#include "analyze/frame/kept-times.h"
#include "base/output-file.h"
#include "cli/command.h"
#include "cli/measure-options.h"
#include "present/export/export.h"
#include "present/report/times-writer.h"

static char *against, *dispatch, *output;
static gboolean fixes, json;

static const GOptionEntry options[] = {
    {"against", 0, 0, G_OPTION_ARG_FILENAME, &against,
     "Time this capture too, and say how much of its time FILE saves", "FILE"},
    {"fixes", 0, 0, G_OPTION_ARG_NONE, &fixes, "Also time the fix of each finding", NULL},
    {"dispatch", 0, 0, G_OPTION_ARG_STRING, &dispatch, "Only this dispatch", "N"},
    RL_CLI_MEASURE_OPTIONS,
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
     "Write a .rlcap with the results, which has the heat map gpu-time", "OUT"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool check_output(const char *input, GError **error) {
    RlExportFormat format;
    g_autofree char *name = output ? rl_text_from_path(output) : NULL;
    if (output && (!rl_export_format_of(output, &format, NULL) || format != RL_EXPORT_RLCAP))
        return rl_fail(error, RL_ERROR_USAGE,
                       "%s: only a .rlcap holds measured times, so the name must end in that",
                       name);
    return !output || rl_check_not_input(output, input, error);
}

static bool save(RlAnalysis *analysis, RlMeasurement *measurement, RlJob *job, GError **error) {
    g_autoptr(GPtrArray) notes = rl_analysis_set_measurement(analysis, measurement, job, error)
                                     ? rl_export_capture(analysis, output, RL_NONE, job, error)
                                     : NULL;
    if (notes)
        rl_cli_print_remarks(output, "note", notes);
    return notes != NULL;
}

static bool measure(RlMeasurer *measurer, RlAnalysis *analysis, RlAnalysis *other, RlJob *job,
                    GError **error) {
    RlCapture *capture = rl_analysis_capture(analysis);
    g_autoptr(RlTimedPair) pair =
        other ? rl_measure_pair(measurer, other, analysis, job, error) : NULL;
    g_autoptr(RlMeasurement) measurement = !other ? rl_measure(measurer, capture, job, error)
                                           : pair ? rl_ref(pair->sides[RL_AFTER])
                                                  : NULL;
    if (!measurement || (output && !save(analysis, measurement, job, error)))
        return false;
    const RlAdvice *advice = fixes ? rl_advice_get(analysis, job, error) : NULL;
    g_autoptr(GPtrArray) timed = advice ? rl_measure_fixes(measurer, advice, job, error) : NULL;
    if (fixes && !timed)
        return false;
    rl_cli_hide_progress();
    RlTimesReport report = {capture, measurement, pair, advice, timed};
    if (json)
        rl_times_write_json(&report, &(RlJson){.stream = stdout}, NULL);
    else
        rl_times_write_text(&report, stdout);
    return true;
}

static bool run(RlInvocation *invocation, GError **error) {
    const char *input = invocation->arguments[0];
    RlMeasureOptions how;
    if (!rl_cli_read_measure_options(&how, error) || !check_output(input, error))
        return false;
    g_autoptr(RlAnalysis) analysis = rl_cli_open(invocation, input, error);
    if (!analysis ||
        (dispatch && !rl_cli_parse_index(dispatch, rl_analysis_capture(analysis)->dispatch_count,
                                         "dispatch", &how.dispatch, error)))
        return false;
    g_autoptr(RlAnalysis) other = against ? rl_cli_open(invocation, against, error) : NULL;
    if (against && !other)
        return false;
    /* Its correlation is printed even if the map is not kept. */
    how.heat_maps = output || !against;
    g_autoptr(RlMeasurer) measurer = rl_measurer_new(&how, invocation->job, error);
    if (!measurer || !measure(measurer, analysis, other, invocation->job, error))
        return false;
    rl_cli_warn_about_lost_rays(analysis, input);
    if (other)
        rl_cli_warn_about_lost_rays(other, against);
    return true;
}

const RlCommand rl_command_measure = {
    .name = "measure",
    .usage = "FILE",
    .summary = "Rebuild a capture on this machine's GPU, and time its rays",
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};

#include "base/output-file.h"
#include "cli/command.h"
#include "present/export/export.h"
#include "present/report/advice-writer.h"

static char **findings;
static char *output;
static gboolean json;

static const GOptionEntry options[] = {
    {"finding", 0, 0, G_OPTION_ARG_STRING_ARRAY, &findings,
     "Apply this finding's fix; may be repeated (default: all that save work)", "N"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The changed capture: .rlcap, .rra or .glb",
     "OUT"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON", NULL},
    G_OPTION_ENTRY_NULL,
};

static bool read_findings(GArray *indices, GError **error) {
    for (char **text = findings; text && *text; text++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(*text, 10, 0, UINT32_MAX, &number, NULL))
            return rl_fail(error, RL_ERROR_USAGE,
                           "--finding \"%s\": expected a number that `advise` prints", *text);
        uint32_t index = (uint32_t)number;
        g_array_append_val(indices, index);
    }
    return true;
}

static bool run(RlInvocation *invocation, GError **error) {
    const char *input = invocation->arguments[0];
    RlJob *job = invocation->job;
    RlExportFormat format;
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    if (!rl_cli_require(output, "-o OUT", error) || !rl_check_not_input(output, input, error) ||
        !rl_export_format_of(output, &format, error) || !read_findings(indices, error))
        return false;
    g_autoptr(RlAnalysis) analysis = rl_cli_open(invocation, input, error);
    const RlAdvice *advice = analysis ? rl_advice_get(analysis, job, error) : NULL;
    g_autoptr(RlWhatIf) what_if =
        advice ? rl_what_if_new(advice, (uint32_t *)indices->data, indices->len, job, error) : NULL;
    g_autoptr(GPtrArray) notes =
        what_if ? rl_export_capture(what_if->after, output, RL_NONE, job, error) : NULL;
    if (!notes)
        return false;

    rl_cli_warn_about_lost_rays(analysis, input);
    rl_cli_print_remarks(output, "note", notes);
    rl_cli_hide_progress();
    if (json)
        rl_what_if_write_json(advice, what_if, stdout);
    else
        rl_what_if_write_text(advice, what_if, stdout);
    return true;
}

const RlCommand rl_command_whatif = {
    .name = "whatif",
    .usage = "FILE -o OUT",
    .summary = "Apply fixes, replay the rays, and write the changed capture",
    .options = options,
    .arguments = 1,
    .traces = true,
    .run = run,
};

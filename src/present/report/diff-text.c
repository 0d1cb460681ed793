#include "present/describe/comparison.h"
#include "present/report/diff-writer.h"
#include "present/report/summary-writer.h"

enum { STRUCTURES_LISTED = 20 };

static void write_figure(FILE *stream, const char *label, const RlChange *change, RlUnit unit) {
    g_autofree char *text = rl_change_text(change, unit);
    RlProvenance source = rl_change_source(change);
    fprintf(stream, "    %-24s  %s", label, text);
    if (source != RL_UNKNOWN)
        fprintf(stream, " (%s)", rl_provenance_name(source));
    putc('\n', stream);
}

static void write_structure(const RlComparison *comparison, const RlStructureChange *structure,
                            FILE *stream) {
    g_autofree char *title = rl_structure_change_title(comparison, structure);
    g_autofree char *printable = rl_text_printable(title);
    g_autofree char *status = rl_structure_change_text(structure);
    fprintf(stream, "  %s (%s)\n", printable, status);
    RlChange loops = rl_structure_change_per_ray(comparison, structure, false);
    RlChange any_hits = rl_structure_change_per_ray(comparison, structure, true);
    if (rl_change_amount(&loops) != 0)
        write_figure(stream, "Loops per ray", &loops, RL_UNIT_PER_RAY);
    if (fabs(rl_change_amount(&any_hits)) > 0)
        write_figure(stream, "Any-hit calls per ray", &any_hits, RL_UNIT_PER_RAY);
    if (rl_change_amount(&structure->memory) != 0)
        write_figure(stream, "Memory", &structure->memory, RL_UNIT_BYTES);
}

static void write_dispatch(const RlComparison *comparison, const RlDispatchChange *dispatch,
                           FILE *stream) {
    g_autofree char *headline = rl_dispatch_change_headline(dispatch);
    g_autofree char *printable = rl_text_printable(headline);
    g_autofree char *cause = rl_dispatch_change_cause(dispatch);
    fprintf(stream, "\n%s\n", printable);
    if (cause)
        fprintf(stream, "  %s\n", cause);
    g_autoptr(RlProperties) figures = rl_describe_dispatch_change(comparison, dispatch, RL_AFTER);
    rl_properties_write_text(figures, 2, stream);
}

void rl_comparison_write_text(const RlComparison *comparison, FILE *stream) {
    g_autoptr(RlProperties) totals = rl_describe_comparison(comparison);
    rl_properties_write_text(totals, 0, stream);
    uint32_t changed = comparison->structure_count - comparison->statuses[RL_STATUS_UNCHANGED];
    if (changed)
        fputs("\nStructures, by what their change costs the old rays\n", stream);
    for (uint32_t i = 0; i < MIN(changed, STRUCTURES_LISTED); i++)
        write_structure(comparison, rl_comparison_structure(comparison, i), stream);
    if (changed > STRUCTURES_LISTED)
        fprintf(stream, "  and %s more, which --json lists\n",
                rl_text_count(changed - STRUCTURES_LISTED).text);
    for (guint i = 0; i < comparison->dispatches->len; i++)
        write_dispatch(comparison, rl_comparison_dispatch(comparison, i), stream);
    putc('\n', stream);
    for (guint i = 0; i < comparison->notes->len; i++)
        fprintf(stream, "%s\n", (const char *)comparison->notes->pdata[i]);
}

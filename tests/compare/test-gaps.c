/* Rays whose work cannot be counted in full are never taken for cheap ones. */
#include "analysis/inspect.h"
#include "analysis/tables.h"
#include "compare/verdicts.h"

static RlCapture *deserialized(void) {
    RlCapture *capture = measured_capture(NULL, 8, 1);
    forget_contents(capture, 0);
    return capture;
}

static RlCapture *partly_deserialized(void) {
    RlCapture *capture = YARD(.side = 8);
    forget_contents(capture, 1);
    return capture;
}

static RlCapture *cut_short(void) {
    RlCapture *capture = endless_capture();
    rl_test_add_dispatch(capture, "Deep", 1, 1, &(RlRayRecord){rl_test_ray_down(0.9F, 0.9F)}, 1);
    return capture;
}

static RlSummary *summary_of(RlCapture *capture) {
    g_autoptr(RlAnalysis) analysis = analyse(capture);
    return rl_summary_compute(analysis, NULL, NULL);
}

static void test_unknown_contents_have_unknown_loops(void) {
    g_autoptr(RlSummary) summary = summary_of(deserialized());
    g_assert_cmpint(summary->dispatches->loops.source, ==, RL_UNKNOWN);
    g_assert_true(isnan(summary->dispatches->loops_per_ray));

    g_autoptr(RlAnalysis) analysis = analyse(deserialized());
    g_autoptr(RlTable) rays = rl_table_rays(analysis, &(RlTableScope){0}, NULL, NULL);
    RlCell cell;
    rl_table_cell(rays, 0, rl_table_find_column(rays, "loop_count"), &cell);
    g_assert_false(cell.known);
    g_autoptr(RlLaunchRays) launch = rl_launch_rays_new(analysis, 0, 0, NULL, NULL);
    g_autoptr(RlProperties) ray = rl_describe_ray(analysis, launch, 0);
    for (guint i = 0; i < ray->rows->len; i++)
        g_assert_cmpstr(g_array_index(ray->rows, RlProperty, i).label, !=, "Loop count");
}

static void test_partial_counts_are_marked(void) {
    g_autoptr(RlSummary) partial = summary_of(partly_deserialized());
    g_assert_cmpint(partial->dispatches->loops.source, ==, RL_MODELLED);
    rl_assert_contains(partial->dispatches->incomplete, "unknown contents");
    g_autoptr(RlSummary) deep = summary_of(cut_short());
    rl_assert_contains(deep->dispatches->incomplete, "cut short");
    rl_assert_contains((const char *)deep->warnings->pdata[0], "cut 1 of its rays short");

    RlCapture *masked = partly_deserialized();
    masked->tlases[0]->instances[1].mask = 0;
    g_autoptr(RlSummary) unseen = summary_of(masked);
    g_assert_null(unseen->dispatches->incomplete);
}

static void test_trace_marks_its_rows(void) {
    g_autofree char *rays =
        rl_test_write("rays.csv", "ox,oy,oz,dx,dy,dz\n9,9,9,0,0,-1\n.9,.9,9,0,0,-1\n", -1);
    g_autofree char *endless = save_capture(endless_capture(), "endless.rlcap");
    g_auto(RlTestRun) deep = rl_test_cli("trace", endless, "--rays", rays);
    rl_assert_contains(deep.err, "1 of the rays were cut short");
    g_auto(GStrv) lines = g_strsplit(deep.out, "\n", -1);
    g_assert_true(g_str_has_suffix(lines[0], ",incomplete") && g_str_has_suffix(lines[1], ",") &&
                  g_str_has_suffix(lines[2], ",cut short"));

    g_autofree char *opaque = save_capture(deserialized(), "deserialized.rlcap");
    g_auto(RlTestRun) unknown = rl_test_cli("trace", opaque, "--rays", rays);
    rl_assert_contains(unknown.out, "\n,,,,,,,,,,,unknown contents\n");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/gaps/unknown-contents", test_unknown_contents_have_unknown_loops);
    g_test_add_func("/gaps/partial-counts-are-marked", test_partial_counts_are_marked);
    g_test_add_func("/gaps/trace-marks-its-rows", test_trace_marks_its_rows);
    return g_test_run();
}

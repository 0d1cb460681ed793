/* From the Summary's advice to a tried fix, and to the file that it writes. */
#include "analyze/advisor/scene-builder.h"
#include "analyze/frame/breakdown.h"
#include "gui/harness.h"
#include "gui/window/window.h"
#include "load/formats/load.h"

static RlCapture *make_capture(void) {
    SceneBuilder builder = builder_new();
    builder_put(&builder, cube_blas(1));
    builder_put(&builder, beams_blas(40, (const float[][3]){{1, 1, 1}}, 1))->base.name =
        g_strdup("<b>Beams</b> & co");
    builder_place(&builder, RL_NONE, 0, 0, 0)->blas_address = 0xdead00;
    RlCapture *capture = builder_finish(&builder);
    add_camera_rays(capture, 64, 0, NULL);
    return capture;
}

static void test_from_summary_to_a_saved_fix(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(make_capture());
    rl_gui_click(rl_gui_find(window, "Long thin or diagonal geometry"));
    g_assert_cmpint(rl_gui_location(window)->pane, ==, RL_PANE_ADVISOR);
    g_assert_cmpuint(rl_gui_location(window)->finding, ==, 1);
    g_assert_null(rl_gui_look_for(rl_gui_find(window, "missing-blas"), "Try this fix"));

    GtkWidget *card = rl_gui_find(window, "misaligned-geometry");
    rl_gui_click(rl_gui_find(card, "From the manual: misaligned-geometry"));
    g_autofree char *text = rl_gui_text(card);
    rl_assert_contains(text, "Boxes lie along the axes");

    rl_gui_click(rl_gui_find(card, "Try this fix"));
    rl_assert_contains(rl_gui_value(window, "Loop count"), "(−");
    g_assert_cmpstr(rl_gui_value(window, "Changed hits"), ==, "0 of 4,096 rays");
    g_assert_nonnull(
        gtk_picture_get_paintable(GTK_PICTURE(rl_gui_find(window, "Loop counts: Before"))));
    g_assert_nonnull(
        gtk_picture_get_paintable(GTK_PICTURE(rl_gui_find(window, "Loop counts: After"))));

    g_autofree char *path = rl_test_path("fixed.rlcap");
    rl_gui_click(rl_gui_find(window, "Save Result…"));
    rl_gui_choose_file(path);
    g_autoptr(RlCapture) saved = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
    /* The instance turns the beams back: one axis of their BLAS now leads along (1, 1, 1). */
    const float *turn = saved->tlases[0]->instances[1].transform;
    float best = 0;
    for (size_t axis = 0; axis < 3; axis++)
        best = fmaxf(best, fabsf(turn[axis] + turn[4 + axis] + turn[8 + axis]));
    g_assert_cmpfloat_with_epsilon(best, sqrtf(3), 1e-3);
}

static void test_objects_are_links(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(make_capture());
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    rl_gui_click(rl_gui_find(window, "Try all that save work"));
    rl_gui_click(rl_gui_find(window, "All findings"));
    rl_gui_click(rl_gui_find(window, "BLAS 1 (<b>Beams</b> & co)"));
    g_assert_cmpint(rl_gui_location(window)->pane, ==, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 1);
}

static char *loop_count_of_fix(RlTestWindow *window) {
    rl_gui_click(rl_gui_find(rl_gui_find(window, "misaligned-geometry"), "Try this fix"));
    return g_strdup(rl_gui_value(window, "Loop count"));
}

static char *output_of(RlTestRun run) {
    g_assert_cmpint(run.status, ==, 0);
    g_free(run.err);
    return run.out;
}

static uint64_t loops_in(const char *path) {
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
    g_assert_nonnull(capture);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    g_autoptr(RlBreakdown) breakdown = rl_breakdown_of_capture(analysis, NULL, NULL);
    return breakdown->loops;
}

/* The built-in demo keeps its rays in memory, where a file's are read afresh each time. */
static void test_built_in_demo_agrees_with_its_file(void) {
    g_autofree char *demo = rl_test_path("demo.rlcap"), *fixed = rl_test_path("cli.rlcap");
    g_free(output_of(rl_test_cli("demo", "-o", demo)));
    g_autofree char *promised = output_of(rl_test_cli("whatif", demo, "-o", fixed));

    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    RlLocation advisor = rl_location_pane(RL_PANE_ADVISOR);
    rl_window_open_demo(RL_WINDOW(window), &advisor);
    rl_gui_wait_until(rl_gui_look_for(window, "misaligned-geometry"));
    rl_gui_settle();
    g_autofree char *first = loop_count_of_fix(window);
    rl_assert_contains(first, "→");
    rl_assert_contains(promised, first);
    rl_gui_click(rl_gui_find(window, "All findings"));
    g_autofree char *second = loop_count_of_fix(window);
    g_assert_cmpstr(second, ==, first);

    g_autofree char *saved = rl_test_path("saved.rlcap"), *exported = rl_test_path("export.rlcap");
    rl_gui_click(rl_gui_find(window, "Save Result…"));
    rl_gui_choose_file(saved);
    rl_gui_keys("ctrl+e");
    rl_gui_choose_file(exported);
    g_assert_cmpuint(loops_in(saved), ==, loops_in(fixed));
    g_assert_cmpuint(loops_in(exported), ==, loops_in(demo));
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/advisor/from-summary-to-a-saved-fix", test_from_summary_to_a_saved_fix);
    g_test_add_func("/advisor/objects-are-links", test_objects_are_links);
    g_test_add_func("/advisor/built-in-demo", test_built_in_demo_agrees_with_its_file);
    return rl_gui_run();
}

/* Opening, closing and exporting, with good files and bad, and in the middle of long work. */
#include "gui/harness.h"
#include "gui/sample.h"
#include "gui/window/window.h"
#include "load/formats/load.h"

#include <stdatomic.h>

static void open_by_dialog(const char *path) {
    rl_gui_keys("ctrl+o");
    rl_gui_choose_file(path);
}

static const char *error_of(RlTestWindow *window) {
    return gtk_label_get_text(GTK_LABEL(rl_gui_find(window, "error-message")));
}

static void drop(GtkWidget *window, const char *path) {
    GtkWidget *target = rl_gui_find_type(window, ADW_TYPE_TOAST_OVERLAY);
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(target);
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, 0);
    g_auto(GValue) value = G_VALUE_INIT;
    g_value_take_object(g_value_init(&value, G_TYPE_FILE), g_file_new_for_path(path));
    gboolean taken = FALSE;
    g_signal_emit_by_name(controller, "drop", &value, 0.0, 0.0, &taken);
    g_assert_true(taken);
    rl_gui_settle();
}

static void test_ways_to_open(void) {
    g_autofree char *yard = rl_sample_save(rl_sample_capture(), "yard.rlcap");
    g_autofree char *crowd = rl_sample_save(rl_sample_crowd(1, 7, 9), "crowd.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    rl_gui_find(window, "Demo");
    rl_gui_click(rl_gui_find(window, "Open…"));
    rl_gui_choose_file(yard);
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "3");
    drop(window, crowd);
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "7");

    g_free(rl_sample_save(rl_sample_crowd(1, 5, 9), "crowd.rlcap"));
    rl_gui_keys("F5");
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "5");
    rl_gui_keys("ctrl+w");
    rl_gui_click(rl_gui_find(window, "Remove from the List"));
    g_assert_null(rl_gui_look_for(window, "crowd.rlcap"));
    rl_gui_click(rl_gui_find(window, "yard.rlcap"));
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "3");
}

static void test_bad_files_keep_the_capture(void) {
    g_autofree char *good = rl_sample_save(rl_sample_capture(), "good.rlcap");
    g_autofree char *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(good, &bytes, &size, NULL));
    g_free(rl_test_write("empty.rlcap", "", 0));
    g_free(rl_test_write("cut.rlcap", bytes, 20));
    g_free(rl_test_write("letter.rra", "Dear reader, this is no capture at all.", -1));
    bytes[8] = 99; /* The container's version. */
    g_free(rl_test_write("newer.rlcap", bytes, (gssize)size));

    g_autoptr(RlTestWindow) window = rl_gui_open(good);
    const char *const names[] = {"empty.rlcap", "cut.rlcap", "letter.rra", "newer.rlcap",
                                 "absent.rlcap"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = rl_test_path(names[i]);
        g_autoptr(GError) cause = NULL;
        g_assert_null(rl_capture_load(path, RL_LOAD_FULL, NULL, &cause));
        drop(window, path);
        rl_assert_contains(error_of(window), names[i]);
        g_assert_cmpstr(error_of(window), ==, cause->message);
        g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "3");
    }
    rl_gui_click(rl_gui_find(window, "Dismiss"));
    g_assert_null(rl_gui_look_for(window, "error-message"));

    /* A file that is gone between its outline and the rest. */
    g_autofree char *gone = rl_sample_save(rl_sample_crowd(1, 7, 9), "gone.rlcap");
    g_autoptr(RlCapture) outline = rl_capture_load(gone, RL_LOAD_OUTLINE, NULL, NULL);
    g_assert_cmpint(unlink(gone), ==, 0);
    rl_window_open_capture(RL_WINDOW(window), outline, NULL);
    rl_gui_settle();
    rl_assert_contains(error_of(window), "gone.rlcap");
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "3");
}

static void test_file_cut_short_while_open(void) {
    g_autofree char *path = rl_sample_save(rl_sample_capture(), "shrinking.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_open(path);
    g_assert_cmpint(truncate(path, 40), ==, 0);
    rl_gui_go(window, rl_location_ray(0, 1, 0));
    rl_gui_go(window, rl_location_dispatch(0));
    rl_gui_go(window, rl_location_instance(0, 1));
    rl_gui_keys("alt+1");
    /* Another model has to read the rays again. */
    gtk_widget_activate_action(window, "win.hardware", "s", "rdna4");
    rl_gui_settle();
    rl_gui_find(window, "Part of this capture is damaged");
    g_assert_cmpstr(rl_gui_value(window, "Unique triangles"), ==, "5");
}

static void test_file_replaced_while_open(void) {
    g_autofree char *path = rl_sample_save(rl_sample_capture(), "changing.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_open(path);
    /* A new file takes the name, and the rays still come from the old one. */
    g_free(rl_sample_save(rl_sample_crowd(3, 7, 9), "changing.rlcap"));
    rl_gui_go(window, rl_location_ray(0, 1, 0));
    g_assert_cmpstr(rl_gui_value(window, "Origin"), ==, "0.25, 0.25, 10");

    /* Between its outline and the rest, with fewer of everything that was on screen. */
    g_autoptr(RlCapture) outline = rl_capture_load(path, RL_LOAD_OUTLINE, NULL, NULL);
    g_free(rl_sample_save(rl_sample_crowd(1, 2, 4), "changing.rlcap"));
    const RlLocation starts[] = {rl_location_structure((RlTarget){true, 6}),
                                 rl_location_pane(RL_PANE_SUMMARY)};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        rl_window_open_capture(RL_WINDOW(window), outline, &starts[i]);
        rl_gui_settle();
        g_assert_cmpint(rl_gui_location(window)->pane, ==, starts[i].pane);
        g_assert_cmpuint(rl_gui_location(window)->blas, <, 2);
    }
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "2");
    rl_gui_find(window, "TLAS 0");
    g_assert_null(rl_gui_look_for(window, "TLAS 1"));
}

static void test_file_overwritten_while_open(void) {
    g_autofree char *path = rl_sample_save(rl_sample_capture(), "spoilt.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_open(path);
    FILE *file = fopen(path, "r+b");
    for (int i = 0; i < 1 << 16; i++)
        fputc(i * 37, file);
    g_assert_cmpint(fclose(file), ==, 0);
    gtk_widget_activate_action(window, "win.hardware", "s", "rdna4");
    rl_gui_settle();
    rl_gui_find(window, "Part of this capture is damaged");
    rl_gui_keys("F5");
    rl_assert_contains(error_of(window), "spoilt.rlcap");
    g_assert_cmpstr(rl_gui_value(window, "Unique triangles"), ==, "5");
}

/* Rays that take as long to decode as the test likes. */
static atomic_bool decoding, may_finish;

static bool decode_slowly(void *data, RlRayTotals *ray_totals, RlJob *job, GError **error) {
    decoding = true;
    while (!may_finish && !rl_job_cancelled(job))
        g_usleep(1000);
    decoding = false;
    ray_totals->rays_known = true;
    return rl_job_check(job, error);
}

static RlRayBlock *read_no_rays(void *data, uint32_t block, GError **error) {
    return rl_ray_block_new_empty(error);
}

static void start_long_work(RlTestWindow *window) {
    static const RlRaySourceClass slow = {decode_slowly, read_no_rays, g_free};
    g_autoptr(RlCapture) capture = rl_sample_capture();
    rl_ray_source_unref(capture->dispatches[0].source);
    capture->dispatches[0].source = rl_ray_source_new(&slow, NULL, NULL);
    may_finish = false;
    rl_window_open_capture(RL_WINDOW(window), capture, NULL);
    rl_gui_wait_until(decoding);
}

static void test_cancel_and_continue(void) {
    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    start_long_work(window);
    rl_gui_wait_until(rl_gui_look_for(window, "Counting rays") && rl_gui_look_for(window, "Rays"));
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "3");
    g_assert_cmpstr(rl_gui_value(window, "Rays"), ==, "pending");
    rl_gui_wait_until(gtk_widget_get_width(rl_gui_find(window, "Cancel")) > 0);
    rl_gui_click(rl_gui_find(window, "Cancel"));
    g_assert_false(decoding);
    g_assert_null(rl_gui_look_for(window, "error-message"));
    may_finish = true;
    rl_gui_click(rl_gui_find(window, "Continue"));
    g_assert_cmpstr(rl_gui_value(window, "Rays"), ==, "0");
    g_assert_null(rl_gui_look_for(window, "Continue"));
}

static void test_closing_the_capture_stops_its_work(void) {
    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    start_long_work(window);
    rl_gui_keys("ctrl+w");
    g_assert_false(decoding);
    rl_gui_find(window, "Demo");
}

static void test_export(void) {
    g_autofree char *path = rl_sample_save(rl_sample_capture(), "source.rlcap");
    g_autofree char *copy = rl_test_path("copy.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_open(path);
    rl_gui_keys("ctrl+e");
    rl_gui_choose_file(path);
    rl_assert_contains(error_of(window), "source.rlcap");
    rl_gui_keys("ctrl+e");
    rl_gui_choose_file(copy);
    open_by_dialog(copy);
    rl_gui_find(window, "copy.rlcap");
    g_assert_cmpstr(rl_gui_value(window, "Unique triangles"), ==, "5");
}

static void test_inputs_are_never_replaced(void) {
    g_autofree char *materials = rl_test_write("a.mtl", "newmtl red\n", -1);
    g_autofree char *model = rl_test_write(
        "a.obj", "mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    g_autofree char *baseline = rl_sample_save(rl_sample_capture(), "baseline.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_open(model);
    rl_gui_go(window, rl_location_pane(RL_PANE_COMPARE));
    rl_gui_click(rl_gui_find(window, "Open Baseline…"));
    rl_gui_choose_file(baseline);
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_INSTANCES));
    const char *const inputs[] = {materials, model, baseline};
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        rl_gui_click(rl_gui_find(window, "Table Menu"));
        rl_gui_click(rl_gui_find(window, "Export as CSV…"));
        rl_gui_choose_file(inputs[i]);
        g_autofree char *refusal = g_strconcat(inputs[i], ": refusing to overwrite", NULL);
        rl_assert_contains(error_of(window), refusal);
    }
    g_autofree char *kept = NULL;
    g_assert_true(g_file_get_contents(materials, &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "newmtl red\n");
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/files/ways-to-open", test_ways_to_open);
    g_test_add_func("/files/bad-files-keep-the-capture", test_bad_files_keep_the_capture);
    g_test_add_func("/files/cut-short-while-open", test_file_cut_short_while_open);
    g_test_add_func("/files/replaced-while-open", test_file_replaced_while_open);
    g_test_add_func("/files/overwritten-while-open", test_file_overwritten_while_open);
    g_test_add_func("/files/cancel-and-continue", test_cancel_and_continue);
    g_test_add_func("/files/closing-the-capture-stops-its-work",
                    test_closing_the_capture_stops_its_work);
    g_test_add_func("/files/inputs-are-never-replaced", test_inputs_are_never_replaced);
    g_test_add_func("/files/export", test_export);
    return rl_gui_run();
}

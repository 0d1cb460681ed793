/* Each kind of long work, when the user leaves in the middle of it and when memory runs out. The
 * linker sends the product's calls of rl_job_begin and rl_try_alloc through this file. */
#include "analyze/compare/yard.h"
#include "gui/harness.h"
#include "gui/sample.h"
#include "gui/widgets/file-dialog.h"
#include "gui/window/window.h"
#include "load/formats/load.h"

#include <stdatomic.h>

static _Atomic(const char *) stage_to_hold;
static atomic_bool holding, out_of_memory;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names. */
void __real_rl_job_begin(RlJob *job, const char *stage, uint64_t total);
void *__real_rl_try_alloc(size_t count, size_t size, const char *what, GError **error);

/* The first thread to reach the stage waits there, cancelled or not. */
void __wrap_rl_job_begin(RlJob *job, const char *stage, uint64_t total) {
    __real_rl_job_begin(job, stage, total);
    const char *wanted = stage_to_hold;
    if (g_strcmp0(stage, wanted) != 0 ||
        !atomic_compare_exchange_strong(&stage_to_hold, &wanted, NULL))
        return;
    for (holding = true; holding;)
        g_usleep(1000);
}

void *__wrap_rl_try_alloc(size_t count, size_t size, const char *what, GError **error) {
    return out_of_memory ? __real_rl_try_alloc(SIZE_MAX, SIZE_MAX, what, error)
                         : __real_rl_try_alloc(count, size, what, error);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static char *save_yard(void) {
    char *path = rl_test_path("yard.rlcap");
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        g_free(save_capture(yard_new((Yard){.worse = true, .side = 16}), "yard.rlcap"));
    return path;
}

static void open_yard(RlTestWindow *window) {
    g_autofree char *path = save_yard();
    rl_window_open(RL_WINDOW(window), path, NULL);
}

static void open_model(RlTestWindow *window) {
    g_autofree char *path = rl_test_write("tile.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", -1);
    rl_window_open(RL_WINDOW(window), path, NULL);
}

static void try_fixes(RlTestWindow *window) {
    gtk_widget_activate_action(rl_gui_pane(window), "advisor.try", "u", RL_NONE);
}

static void open_baseline(RlTestWindow *window) {
    g_autofree char *path = save_yard();
    g_signal_emit_by_name(rl_gui_find(window, "Open Baseline…"), "clicked");
    g_assert_true(rl_file_dialog_answer(path));
}

static void export(RlTestWindow *window) {
    g_autofree char *path = rl_test_write("exported.rlcap", "old", -1);
    gtk_widget_activate_action(window, "win.export", "s", "rlcap");
    g_assert_true(rl_file_dialog_answer(path));
}

typedef struct {
    const char *name, *stage;
    void (*start)(RlTestWindow *window);
    bool needs_capture;
    RlPaneId pane;
} Work;

static const Work kinds[] = {
    {"load", "Reading structures", open_yard},
    {"import", "Reading the model", open_model},
    {"trees", "Building BLASes", open_yard},
    {"replay", "Replaying rays", open_yard},
    {"advice", "Trying fixes", open_yard},
    {"what-if", "Combining fixes", try_fixes, true, RL_PANE_ADVISOR},
    {"compare", "Matching structures", open_baseline, true, RL_PANE_COMPARE},
    {"export", "Writing structures", export, true, RL_PANE_SYSTEM_INFORMATION},
};

static void prepare(RlTestWindow *window, const Work *work) {
    g_autofree char *path = save_yard();
    if (!work->needs_capture)
        return;
    RlLocation start = rl_location_pane(work->pane);
    rl_window_open(RL_WINDOW(window), path, &start);
    rl_gui_settle();
}

static void start_and_hold(RlTestWindow *window, const Work *work) {
    prepare(window, work);
    stage_to_hold = work->stage;
    work->start(window);
    rl_gui_wait_until(holding || !rl_tasks_busy());
    g_assert_true(holding);
}

static bool has_finished(RlTestWindow *window, const char *path) {
    RlDocument *document = rl_capture_view_document(rl_window_capture_view(RL_WINDOW(window)));
    return document && g_strcmp0(rl_document_capture(document)->path, path) == 0 &&
           rl_document_summary(document)->complete;
}

static void assert_export_is(bool whole) {
    g_autofree char *path = rl_test_path("exported.rlcap"), *contents = NULL;
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
    g_assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    if (whole)
        g_assert_cmpuint(capture->blas_count, ==, 3);
    else
        g_assert_cmpstr(contents, ==, "old");
}

/* The work goes on only when everything that started it has gone. */
static void test_leaving(const void *data) {
    const Work *work = data;
    g_autofree char *other = rl_sample_save(rl_sample_crowd(1, 7, 9), "other.rlcap");
    RlTestWindow *window = rl_gui_new_window();
    start_and_hold(window, work);
    rl_window_open(RL_WINDOW(window), other, NULL);
    rl_gui_wait_until(has_finished(window, other));
    holding = false;
    rl_gui_settle();
    g_assert_cmpstr(rl_gui_value(window, "Total BLASes"), ==, "7");
    g_assert_null(rl_gui_look_for(window, "error-message"));
    if (work->start == export)
        assert_export_is(true);

    start_and_hold(window, work);
    g_object_add_weak_pointer(G_OBJECT(window), (void **)&window);
    gtk_window_close(GTK_WINDOW(window));
    rl_gui_wait_until(!window);
    holding = false;
    rl_gui_settle();
    if (work->start == export)
        assert_export_is(false);
}

static void assert_says_no_memory(RlTestWindow *window) {
    rl_gui_settle();
    g_autofree char *text = rl_gui_text(window), *lower = g_ascii_strdown(text, -1);
    rl_assert_contains(lower, "not enough memory for ");
    if (rl_gui_look_for(window, "Dismiss"))
        g_signal_emit_by_name(rl_gui_find(window, "Dismiss"), "clicked");
}

static void test_no_memory_for_work(void) {
    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    for (const Work *work = kinds; work < kinds + G_N_ELEMENTS(kinds); work++) {
        g_test_message("%s", work->name);
        start_and_hold(window, work);
        out_of_memory = true;
        holding = false;
        assert_says_no_memory(window);
        out_of_memory = false;
    }
    assert_export_is(false);
}

static void test_no_memory_for_panes(void) {
    static const struct {
        RlPaneId pane;
        const char *shown_later;
    } cases[] = {{RL_PANE_TLAS_VIEWER, "Instance 0: Floor"},
                 {RL_PANE_BLAS_LIST, "Crates"},
                 {RL_PANE_RAY_DISPATCHES, "Heat map"},
                 {RL_PANE_RAY_INSPECTOR, "Ray 0"}};
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.side = 16}));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        out_of_memory = true;
        rl_gui_go(window, rl_location_pane(cases[i].pane));
        assert_says_no_memory(window);
        out_of_memory = false;
        rl_gui_go(window, rl_location_pane(RL_PANE_SYSTEM_INFORMATION));
        rl_gui_go(window, rl_location_pane(cases[i].pane));
        rl_gui_find(window, cases[i].shown_later);
    }
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    for (const Work *work = kinds; work < kinds + G_N_ELEMENTS(kinds); work++) {
        g_autofree char *name = g_strconcat("/long-work/leaving-", work->name, NULL);
        g_test_add_data_func(name, work, test_leaving);
    }
    g_test_add_func("/long-work/no-memory-for-work", test_no_memory_for_work);
    g_test_add_func("/long-work/no-memory-for-panes", test_no_memory_for_panes);
    return rl_gui_run();
}

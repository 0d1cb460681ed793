/* raylens-bench-viewer: measures the TLAS Viewer in the real window, on the current display. */
#include "gui/application.h"
#include "gui/settings.h"
#include "gui/timing.h"
#include "gui/viewer/viewer-pane.h"
#include "gui/viewer/viewer-settings.h"
#include "gui/window/window.h"
#include "load/open.h"

#include <stdio.h>

enum { WIDTH = 1280, HEIGHT = 720 };

static double seconds = 5;
static char *mode;
static int instances;

static const GOptionEntry options[] = {
    {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &seconds, "How long one turn takes (default 5)", "N"},
    {"mode", 0, 0, G_OPTION_ARG_STRING, &mode, "The colour mode (default lit)", "NAME"},
    {"instances", 0, 0, G_OPTION_ARG_INT, &instances, "In place of FILE, a grid of this many", "N"},
    G_OPTION_ENTRY_NULL,
};

static double now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double main_thread_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static gboolean keep_awake(void *unused) {
    return G_SOURCE_CONTINUE;
}

/* Until no task has run for long enough that no timer is about to start one. */
static void settle(void) {
    guint alarm = g_timeout_add(20, keep_awake, NULL);
    for (double busy = now();
         rl_tasks_busy() || g_main_context_pending(NULL) || now() - busy < 0.4;) {
        busy = rl_tasks_busy() ? now() : busy;
        g_main_context_iteration(NULL, TRUE);
    }
    g_source_remove(alarm);
}

static RlCapture *make_grid(uint32_t count, GError **error) {
    static const float triangle[] = {0, 0, 0, 0, 0, 1, 1, 0.5F, 0};
    g_autoptr(RlCapture) capture = rl_capture_new(1, 1, 0, error);
    RlInstance *grid = capture ? rl_try_new(RlInstance, count, "instances", error) : NULL;
    if (!grid)
        return NULL;
    RlBlas *blas = capture->blases[0] = rl_blas_new();
    RlGeometry geometry = {
        .primitive_count = 1, .vertex_count = 3, .vertices = g_memdup2(triangle, sizeof triangle)};
    blas->base.name = g_strdup("Tile");
    blas->geometry_count = 1;
    blas->geometries = g_memdup2(&geometry, sizeof geometry);
    rl_blas_measure(blas);
    for (uint32_t i = 0, side = (uint32_t)ceil(sqrt(count)); i < count; i++) {
        uint32_t x = i % side, z = i / side;
        grid[i] = (RlInstance){{1, 0, 0, (float)x, 0, 1, 0, 0, 0, 0, 1, (float)z}, 1, .mask = 0xFF};
    }
    capture->tlases[0] = rl_tlas_new();
    capture->tlases[0]->instances = grid;
    capture->tlases[0]->instance_count = count;
    return rl_capture_finish(capture, NULL, error) ? g_steal_pointer(&capture) : NULL;
}

typedef struct {
    RlSceneView *view;
    double turned_until, painted_at, longest_gap, pixels;
    unsigned frames;
    bool fresh;
} Turn;

static gboolean turn_camera(GtkWidget *widget, GdkFrameClock *clock, void *data) {
    Turn *turn = data;
    RlViewCamera camera = rl_scene_view_get(turn->view)->camera;
    rl_camera_turn(&camera, RL_CONTROL_ORBIT,
                   (float)((now() - turn->turned_until) * 2 * G_PI / seconds), 0);
    turn->turned_until = now();
    rl_scene_view_set_camera(turn->view, &camera);
    return G_SOURCE_CONTINUE;
}

static void on_frame_traced(Turn *turn) {
    turn->fresh = true;
}

/* A frame counts only if a newly traced picture reached the screen in it. */
static void on_painted(Turn *turn) {
    if (!turn->fresh)
        return;
    turn->fresh = false;
    turn->frames++;
    turn->pixels += (double)rl_scene_view_last_frame(turn->view)->pixels;
    turn->longest_gap = fmax(turn->longest_gap, now() - turn->painted_at);
    turn->painted_at = now();
}

static void measure_turn(RlSceneView *view) {
    GtkWidget *widget = GTK_WIDGET(view);
    GdkFrameClock *clock = gtk_widget_get_frame_clock(widget);
    double start = now(), spent = main_thread_seconds();
    Turn turn = {view, start, start};
    g_signal_connect_swapped(view, "frame-shown", G_CALLBACK(on_frame_traced), &turn);
    g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(on_painted), &turn);
    guint tick = gtk_widget_add_tick_callback(widget, turn_camera, &turn, NULL);
    while (now() - start < seconds)
        g_main_context_iteration(NULL, TRUE);
    gtk_widget_remove_tick_callback(widget, tick);
    g_signal_handlers_disconnect_by_data(view, &turn);
    g_signal_handlers_disconnect_by_data(clock, &turn);

    double end = now(), width = gtk_widget_get_width(widget),
           height = gtk_widget_get_height(widget);
    double scale = sqrt(turn.pixels / MAX(turn.frames, 1) / width / height);
    printf("Turning in a view of %.0fx%.0f: %.1f frames a second, traced at %.0fx%.0f; longest gap "
           "%.0f ms\n",
           width, height, turn.frames / (end - start), width * scale, height * scale,
           turn.longest_gap * 1000);
    printf("The main thread takes %.1f ms of CPU time for each\n",
           (main_thread_seconds() - spent) * 1000 / MAX(turn.frames, 1));
    while (rl_tasks_busy())
        g_main_context_iteration(NULL, TRUE);
    printf("The final picture follows after %.2f s\n", now() - end);
}

static void report(const char *step) {
    settle();
    printf("  %-28s%6.1f ms\n", step, rl_timing_take_longest_turn());
}

/* Each step runs inside the main loop, whose turns are what is timed. */
static gboolean take_step(void *data) {
    static unsigned step;
    RlViewerPane *pane = data;
    GtkWidget *search = gtk_widget_get_first_child(adw_bin_get_child(ADW_BIN(pane->tree)));
    GtkWidget *list =
        gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(gtk_widget_get_next_sibling(search)));
    guint middle = rl_scene_view_get(pane->view)->viewed->tlas->instance_count / 2;
    if (step == 0)
        rl_navigate(GTK_WIDGET(pane), rl_location_instance(0, middle));
    else if (step == 1 || step == 6)
        gtk_editable_set_text(GTK_EDITABLE(search), step == 1 ? "instance" : "");
    else if (step == 2)
        gtk_widget_activate_action(list, "list.scroll-to-item", "u", middle);
    else
        gtk_widget_activate_action(
            list, step == 3 ? "list.select-all" : (step == 4 ? "viewer.isolate" : "viewer.focus"),
            NULL);
    step++;
    return G_SOURCE_REMOVE;
}

static void measure_tree(RlViewerPane *pane) {
    static const char *const steps[] = {"going to an instance",    "listing every instance",
                                        "scrolling to the middle", "selecting all",
                                        "isolating them",          "focusing on them",
                                        "going back to the tree"};
    printf("The main thread's longest stall (CPU time), with %u nodes:\n",
           rl_scene_view_get(pane->view)->viewed->tree->node_count);
    rl_timing_take_longest_turn();
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_idle_add(take_step, pane);
        report(steps[i]);
    }
}

static bool measure(RlCapture *capture, GError **error) {
    g_autoptr(GtkApplication) application = rl_application_new();
    if (!g_application_register(G_APPLICATION(application), NULL, error))
        return false;
    RlWindow *window = rl_window_new(application);
    RlLocation start = rl_location_pane(RL_PANE_TLAS_VIEWER);
    rl_window_open_capture(window, capture, &start);
    gtk_window_present(GTK_WINDOW(window));
    settle();
    RlPane *shown = rl_capture_view_pane(rl_window_capture_view(window));
    if (!shown || !rl_scene_view_last_frame(RL_VIEWER_PANE(shown)->view))
        return rl_fail(error, RL_ERROR_USAGE, "the first TLAS has nothing to see");
    RlViewerPane *pane = RL_VIEWER_PANE(shown);
    if (mode)
        rl_viewer_setting_set(pane->settings, "mode", "s", mode);
    g_object_set(pane->view, "width-request", WIDTH, "height-request", HEIGHT, "halign",
                 GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL);
    settle();
    rl_scene_view_go_home(pane->view);
    settle();
    measure_turn(pane->view);
    measure_tree(pane);
    gtk_window_destroy(GTK_WINDOW(window));
    rl_application_finish();
    return true;
}

static bool run(int argc, char **argv, GError **error) {
    g_autoptr(GOptionContext) context = g_option_context_new("FILE");
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    if (argc != (instances > 0 ? 1 : 2) || !(seconds > 0) || (mode && !rl_view_mode_find(mode)))
        return rl_fail(error, RL_ERROR_USAGE, "wrong usage; see --help");
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
    g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_setenv("GTK_A11Y", "none", FALSE);
    if (!gtk_init_check())
        return rl_fail(error, RL_ERROR_IO, "cannot open a display; try xvfb-run");
    g_autoptr(RlCapture) capture = instances > 0
                                       ? make_grid((uint32_t)instances, error)
                                       : rl_capture_open(argv[1], RL_LOAD_FULL, NULL, error);
    rl_timing_start();
    return capture && rl_settings_open(error) && measure(capture, error);
}

int main(int argc, char **argv) {
    g_autoptr(GError) error = NULL;
    if (run(argc, argv, &error))
        return EXIT_SUCCESS;
    g_printerr("raylens-bench-viewer: %s\n", error->message);
    return 2;
}

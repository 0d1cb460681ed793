/* How the harness waits: always for a condition, and never for a time. */
#include "gui/harness.h"

#include "gui/task.h"

#define PATIENCE (8 * G_TIME_SPAN_MINUTE) /* The demo is slow under the sanitizers. */

enum { POLL_MILLISECONDS = 20 };

static gboolean wake(void *unused) {
    return G_SOURCE_CONTINUE;
}

static void check_patience(gint64 since, const char *what) {
    if (g_get_monotonic_time() - since > PATIENCE)
        g_error("gave up waiting for %s", what);
}

void rl_gui_wait_step(gint64 since, const char *what) {
    check_patience(since, what);
    guint alarm = g_timeout_add(POLL_MILLISECONDS, wake, NULL);
    g_main_context_iteration(NULL, TRUE);
    g_source_remove(alarm);
}

static gboolean set_flag(void *flag) {
    *(bool *)flag = true;
    return G_SOURCE_REMOVE;
}

/* Returns whether the next frame had nothing to animate or to lay out. */
static bool wait_for_frame(GtkWidget *window) {
    if (!gtk_widget_get_mapped(window))
        return true;
    g_autoptr(GdkFrameClock) clock = g_object_ref(gtk_widget_get_frame_clock(window));
    bool painted = false, moved = false;
    g_signal_connect_swapped(clock, "update", G_CALLBACK(set_flag), &moved);
    g_signal_connect_swapped(clock, "layout", G_CALLBACK(set_flag), &moved);
    g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &painted);
    gdk_frame_clock_request_phase(clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
    rl_gui_wait_until(painted || !gtk_widget_get_mapped(window));
    g_signal_handlers_disconnect_by_data(clock, &moved);
    g_signal_handlers_disconnect_by_data(clock, &painted);
    return !moved;
}

/* Lets the tasks, the X server, the main loop and each window finish what they have to do.
 * Returns whether that was nothing. */
static bool catch_up(void) {
    bool quiet = !rl_tasks_busy();
    rl_gui_wait_until(!rl_tasks_busy());
    gdk_display_sync(gdk_display_get_default());
    bool idle = false;
    g_idle_add_full(G_PRIORITY_LOW, set_flag, &idle, NULL);
    rl_gui_wait_until(idle);
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
        quiet = wait_for_frame(window) && quiet;
    }
    return quiet && !rl_tasks_busy();
}

void rl_gui_settle(void) {
    /* Twice in a row, since what one round asks of the X server is answered in the next. */
    gint64 since = g_get_monotonic_time();
    for (int quiet = 0; quiet < 2;) {
        quiet = catch_up() ? quiet + 1 : 0;
        check_patience(since, "the window to come to rest");
    }
}

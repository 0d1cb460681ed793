#include "gui/timing.h"

#include <time.h>

#define LOG_DOMAIN "raylens-timing"
#define NOTABLE_TURN_MS 50.0

static gint64 started;
static double turn_began, longest_turn;

static double cpu_milliseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Input waits from one poll to the next, so that is the span to measure. */
static gint timed_poll(GPollFD *descriptors, guint count, gint timeout) {
    double turn = cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID) - turn_began;
    if (turn_began > 0) {
        longest_turn = MAX(longest_turn, turn);
        if (turn >= NOTABLE_TURN_MS)
            g_log(LOG_DOMAIN, G_LOG_LEVEL_DEBUG, "main thread busy for %.0f ms of CPU time", turn);
    }
    gint ready = g_poll(descriptors, count, timeout);
    turn_began = cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID);
    return ready;
}

void rl_timing_start(void) {
    started = g_get_monotonic_time();
    g_main_context_set_poll_func(NULL, timed_poll);
}

void rl_timing_mark(const char *what) {
    g_log(LOG_DOMAIN, G_LOG_LEVEL_DEBUG, "%s: at %.0f ms (%.0f ms of CPU time)", what,
          (double)(g_get_monotonic_time() - started) / 1e3,
          cpu_milliseconds(CLOCK_PROCESS_CPUTIME_ID));
}

static void on_painted(GdkFrameClock *clock, void *what) {
    g_signal_handlers_disconnect_by_func(clock, on_painted, what);
    g_autofree char *shown = g_strconcat(what, " shown", NULL);
    rl_timing_mark(shown);
}

static gboolean on_frame(GtkWidget *widget, GdkFrameClock *clock, void *what) {
    g_signal_connect(clock, "after-paint", G_CALLBACK(on_painted), what);
    return G_SOURCE_REMOVE;
}

void rl_timing_mark_when_drawn(GtkWidget *widget, const char *what) {
    gtk_widget_add_tick_callback(widget, on_frame, (void *)what, NULL);
}

double rl_timing_take_longest_turn(void) {
    double longest = longest_turn;
    longest_turn = 0;
    return longest;
}

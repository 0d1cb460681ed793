/* How responsive the window is. G_MESSAGES_DEBUG=raylens-timing prints it. */
#pragma once

#include <gtk/gtk.h>

/* Starts the clock, and from now on times each turn of the main loop. */
void rl_timing_start(void);

/* Logs the time since the start. */
void rl_timing_mark(const char *what);
/* The same, once `widget` has next been drawn. `what` is a static string. */
void rl_timing_mark_when_drawn(GtkWidget *widget, const char *what);

/* The longest turn of the main loop since the last call, in milliseconds of the main thread's own
 * CPU time, which other programs on the machine do not inflate. */
double rl_timing_take_longest_turn(void);

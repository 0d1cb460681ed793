/* Ways to tell the user something. All text is plain, never markup. */
#pragma once

#include <gtk/gtk.h>

/* A passing remark in the window of `widget`. */
void rl_toast(GtkWidget *widget, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The `done` of a task whose owner is a widget, and whose result is the title of a file. */
void rl_toast_saved(void *widget, void *title);
/* A message that stays until it is dismissed. `widget` may be NULL. A cancellation is not shown. */
void rl_show_error(GtkWidget *widget, const GError *error);
/* Puts text on the clipboard, and says so. */
void rl_copy_text(GtkWidget *widget, const char *text);

/* Says why there is nothing to show. It is an AdwStatusPage. `icon` and `detail` may be NULL. */
GtkWidget *rl_empty_state_new(const char *icon);
void rl_empty_state_set(GtkWidget *state, const char *title, const char *detail);
/* Says that the work behind a view failed or was cancelled. */
void rl_empty_state_set_error(GtkWidget *state, const GError *error);

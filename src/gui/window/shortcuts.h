/* The window's keys, and the window that lists them with those of the panes. */
#pragma once

#include <gtk/gtk.h>

void rl_shortcuts_install(GtkApplication *application);
void rl_shortcuts_show(GtkWindow *parent);

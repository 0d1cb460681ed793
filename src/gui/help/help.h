/* The manual, in a window of its own. Its pages are built into the program. */
#pragma once

#include <gtk/gtk.h>

/* Opens at the contents, or raises the window that `parent` has already opened. */
void rl_help_show(GtkWindow *parent);

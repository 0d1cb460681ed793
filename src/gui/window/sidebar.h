/* The list of panes, by group. Choosing one navigates to it. */
#pragma once

#include "analyze/frame/location.h"

#include <gtk/gtk.h>

GtkWidget *rl_sidebar_new(void);
/* Marks a pane without navigating. */
void rl_sidebar_select(GtkWidget *sidebar, RlPaneId pane);

/* Shows an RlLegend as saved pictures do. It brings its own backing and lets clicks through, so it
 * can lie over a picture in a GtkOverlay. Its accessible name is the legend in words. */
#pragma once

#include "present/render/legend.h"

#include <gtk/gtk.h>

#define RL_TYPE_LEGEND_VIEW (rl_legend_view_get_type())
G_DECLARE_FINAL_TYPE(RlLegendView, rl_legend_view, RL, LEGEND_VIEW, GtkWidget)

/* It starts hidden, and aligned to the bottom left with a margin. */
GtkWidget *rl_legend_view_new(void);
/* Copies the legend. NULL hides the widget. */
void rl_legend_view_set(RlLegendView *view, const RlLegend *legend);

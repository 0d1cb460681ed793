/* The bars of an RlDistribution, on an axis from 0 to its maximum. A tooltip gives a bar's figures.
 */
#pragma once

#include "present/render/legend.h"

#include <gtk/gtk.h>

#define RL_TYPE_HISTOGRAM (rl_histogram_get_type())
G_DECLARE_FINAL_TYPE(RlHistogram, rl_histogram, RL, HISTOGRAM, GtkWidget)

/* The static strings say what is counted: "pixel" and "pixels". */
GtkWidget *rl_histogram_new(const char *singular, const char *plural);
/* Copies both. NULL `counts` empties it. The bars take the colours of the legend's ramp, if there
 * is one, and are faint beyond its ends. */
void rl_histogram_set(RlHistogram *histogram, const RlDistribution *counts, const RlLegend *legend);

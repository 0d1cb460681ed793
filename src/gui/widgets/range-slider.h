/* Two handles on one track, which choose a range of whole numbers. Tab reaches each handle. It
 * lines up with an RlHistogram of the same width. Emits "changed" for the user's changes only. */
#pragma once

#include <gtk/gtk.h>

#define RL_RANGE_SLIDER_HANDLE 16 /* Its size in pixels. */

#define RL_TYPE_RANGE_SLIDER (rl_range_slider_get_type())
G_DECLARE_FINAL_TYPE(RlRangeSlider, rl_range_slider, RL, RANGE_SLIDER, GtkWidget)

/* The handles' accessible names are `name` with ", from" and ", to". They stay `gap` apart. */
GtkWidget *rl_range_slider_new(const char *name, unsigned gap);
/* Sets the ends of the track, and the handles within them. It does nothing while a handle
 * is dragged. */
void rl_range_slider_set(RlRangeSlider *slider, double minimum, double maximum, double low,
                         double high);
void rl_range_slider_get(RlRangeSlider *slider, double *low, double *high);

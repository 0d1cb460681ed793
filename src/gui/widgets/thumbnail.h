/* A picture of a BLAS. It is traced on another thread when it is first drawn, so one that is never
 * on screen costs nothing. */
#pragma once

#include "analyze/frame/analysis.h"

#include <gtk/gtk.h>

#define RL_TYPE_THUMBNAIL (rl_thumbnail_get_type())
G_DECLARE_FINAL_TYPE(RlThumbnail, rl_thumbnail, RL, THUMBNAIL, GObject)

/* `size` is in the units of `widget`, whose scale decides the number of pixels. */
GdkPaintable *rl_thumbnail_new(RlAnalysis *analysis, uint32_t blas, int size, GtkWidget *widget);

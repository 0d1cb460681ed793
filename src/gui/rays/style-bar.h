/* Chooses what the heat map shows, and in which colours; both outlive a restart. Emits "changed"
 * (gboolean other_mode) for the user's changes. */
#pragma once

#include "present/render/heat-map.h"

#include <gtk/gtk.h>

#define RL_TYPE_STYLE_BAR (rl_style_bar_get_type())
G_DECLARE_FINAL_TYPE(RlStyleBar, rl_style_bar, RL, STYLE_BAR, GtkBox)

/* Its range is the automatic one. */
RlHeatStyle rl_style_bar_style(RlStyleBar *bar);

/* Chooses a launch by its coordinates. Emits "chosen" (guint launch) for the user's changes. */
#pragma once

#include "core/model/dispatch.h"

#include <gtk/gtk.h>

#define RL_TYPE_LAUNCH_BAR (rl_launch_bar_get_type())
G_DECLARE_FINAL_TYPE(RlLaunchBar, rl_launch_bar, RL, LAUNCH_BAR, GtkBox)

/* Borrows the dispatch. `launch` may be RL_NONE. */
void rl_launch_bar_set(RlLaunchBar *bar, const RlDispatch *dispatch, uint32_t launch);

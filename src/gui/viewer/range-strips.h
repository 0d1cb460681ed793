/* The controls under the 3D view that come and go: the histogram and range of a mode that counts,
 * and the depths of the boxes. */
#pragma once

#include "gui/viewer/scene-view.h"

#define RL_TYPE_RANGE_STRIPS (rl_range_strips_get_type())
G_DECLARE_FINAL_TYPE(RlRangeStrips, rl_range_strips, RL, RANGE_STRIPS, GtkBox)

/* Borrows both. `settings` are those of viewer-settings.h. */
void rl_range_strips_attach(RlRangeStrips *strips, RlSceneView *view, GActionGroup *settings);
/* Call it when the view's style or viewed structure has changed. */
void rl_range_strips_update(RlRangeStrips *strips);

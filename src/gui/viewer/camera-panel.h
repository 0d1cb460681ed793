/* The popover with the camera's controls. */
#pragma once

#include "gui/viewer/scene-view.h"

#define RL_TYPE_CAMERA_PANEL (rl_camera_panel_get_type())
G_DECLARE_FINAL_TYPE(RlCameraPanel, rl_camera_panel, RL, CAMERA_PANEL, GtkPopover)

/* Borrows all three. `settings` are those of viewer-settings.h. `capture` offers its dispatches'
 * cameras; it is NULL in a BLAS Viewer. */
void rl_camera_panel_attach(RlCameraPanel *panel, RlSceneView *view, GActionGroup *settings,
                            RlCapture *capture);

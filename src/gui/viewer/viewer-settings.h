/* A viewer's settings, as stateful actions that controls bind to under the prefix "settings". They
 * are saved as they change. The TLAS and the BLAS Viewer each have their own. */
#pragma once

#include "present/render/view.h"

#include <gio/gio.h>

GActionGroup *rl_viewer_settings_new(bool is_blas);
void rl_viewer_settings_reset(GActionGroup *settings);

/* These take the arguments of g_variant_get and g_variant_new. */
void rl_viewer_setting_get(GActionGroup *settings, const char *name, const char *format, ...);
void rl_viewer_setting_set(GActionGroup *settings, const char *name, const char *format, ...);

/* `viewed`, which may be NULL, limits the depths of the boxes to those of its tree. */
RlViewStyle rl_viewer_settings_style(GActionGroup *settings, const RlViewedStructure *viewed);
RlCameraControl rl_viewer_settings_control(GActionGroup *settings);
/* A factor for rl_scene_view_set_control. The setting "speed" is its logarithm to base 2. */
double rl_viewer_settings_speed(GActionGroup *settings);

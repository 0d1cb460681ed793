/* The last camera of each recently viewed structure, across restarts. A structure is known by its
 * file, its number and its bounds, so another scene under the same name starts afresh. */
#pragma once

#include "analyze/frame/camera/camera.h"

typedef struct {
    /* The user did not move it from the first view. Only its projection and axes count. */
    bool at_home;
    bool own_axes; /* The user chose its up axis and handedness. */
} RlCameraState;

void rl_camera_remember(const RlCapture *capture, RlTarget target, const RlViewCamera *camera,
                        RlCameraState state);

/* The structure's own camera, if the user moved it; or else, marked as at home, the file's latest.
 * False if the file has none. */
bool rl_camera_recall(const RlCapture *capture, RlTarget target, RlViewCamera *camera,
                      RlCameraState *state);

/* The up axis of a scene, from its geometry and from the way that a camera is held. */
#pragma once

#include "analyze/frame/camera/camera.h"
#include "analyze/frame/camera/up-evidence.h"

/* Y, unless the evidence clearly says otherwise. */
RlUpAxis rl_up_axis_of_geometry(const RlUpEvidence *evidence);

/* Sets the camera's up axis: the one about which it is level, or most nearly so. `precision` is
 * the roll, in radians, that may be an error of measurement. If `may_be_inverted`, the camera's
 * `up` is reversed where that suits the scene better. */
void rl_camera_find_up_axis(RlViewCamera *camera, float precision, bool may_be_inverted,
                            const RlUpEvidence *evidence);

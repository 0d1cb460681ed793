/* The geometry that the simulated camera and that of the 3D view share, so that both see a stored
 * camera the same way. */
#pragma once

#include "core/model/box.h"

#include <raylens/types.h>

#define RL_DEFAULT_FOV 0.7853982F /* 45 degrees. */

/* The camera's right, up and forward directions, as unit vectors. It has them even if it looks
 * along its `up`, or its eye is at its target. */
void rl_camera_axes(const RlCamera *camera, float right[3], float up[3], float forward[3]);

/* How far from the centre of `box` the camera must stand, looking as it does now, for the box to
 * just fill a picture of `aspect` (width over height). An orthographic picture has the size that
 * the perspective one has at that distance. */
float rl_camera_fit_distance(const RlCamera *camera, const RlBox *box, float aspect,
                             bool orthographic);

/* Makes it a unit vector. False, with the vector untouched, if it has no direction. */
bool rl_normalize(float vector[3]);

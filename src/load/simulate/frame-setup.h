/* Where a simulated frame is seen and lit from. */
#pragma once

#include "core/model/camera.h"

typedef struct {
    RlCamera camera;
    uint32_t width, height;
    float sun[3]; /* A unit vector towards it. */
    float reach;  /* Of all rays but those of ambient occlusion. */
    float occlusion_reach;
} RlFrameSetup;

/* A camera that sees all of `bounds` from above one corner. `up` is an axis. */
RlCamera rl_camera_framing(const RlBox *bounds, unsigned up, float aspect);

/* Lights the scene from over the camera's shoulder, with rays as long as its size calls for. */
RlFrameSetup rl_frame_setup_new(const RlCamera *camera, const RlBox *bounds, uint32_t width,
                                uint32_t height);

/* Two unit vectors that make a right-handed frame with the unit vector `normal`. */
void rl_tangent_frame(const float normal[3], float tangent[3], float bitangent[3]);

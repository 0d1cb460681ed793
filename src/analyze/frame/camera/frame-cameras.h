/* The cameras of a frame's dispatches, and the way up that they and the geometry give. */
#pragma once

#include "analyze/frame/camera/dispatch-camera.h"

typedef struct {
    RlUpAxis up_axis;
    bool mirrored;                 /* The program shows the scene as a left-handed one. */
    RlDispatchCamera dispatches[]; /* By index. */
} RlFrameCameras;

/* They live as long as the analysis. */
const RlFrameCameras *rl_frame_cameras(RlAnalysis *analysis, RlJob *job, GError **error);

/* The camera to see a TLAS with; NULL if the frame has none. One whose rays traced it comes first,
 * then a stored one before an estimated one, and then that of the most launches. */
const RlDispatchCamera *rl_frame_camera(const RlFrameCameras *cameras, const RlCapture *capture,
                                        uint32_t tlas);

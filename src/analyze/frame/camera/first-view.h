/* Where a view of a structure starts: at the frame's own camera, or else framing the structure. */
#pragma once

#include "analyze/frame/camera/frame-cameras.h"

#define RL_DEFAULT_ASPECT (16.0F / 9)

typedef struct {
    RlViewSource source;
    RlViewCamera camera;
    /* Instances whose masks have only these bits fill the picture, though the camera's rays passed
     * through them, as a player's own head does. They should start hidden. Mostly 0. */
    uint8_t in_the_way;
} RlFirstView;

/* `bounds` are what to frame, in a picture of `aspect`, if no camera sees the structure. */
RlFirstView rl_first_view(const RlAnalysis *analysis, const RlFrameCameras *cameras,
                          RlTarget target, const RlBox *bounds, float aspect);

/* Stands it on another axis. A frame's camera keeps its place, and any other frames `bounds`. */
void rl_first_view_set_up_axis(RlFirstView *view, RlUpAxis up_axis, const RlBox *bounds,
                               float aspect);

/* That of the main TLAS. Its camera is valid even in a capture with none. */
bool rl_main_view(RlAnalysis *analysis, RlFirstView *view, RlJob *job, GError **error);

/* A TLAS through one dispatch's camera. */
RlFirstView rl_view_through(const RlDispatchCamera *own, const RlAnalysis *analysis,
                            RlTarget target, const RlBox *bounds);

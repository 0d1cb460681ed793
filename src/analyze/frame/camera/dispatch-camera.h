/* The camera of one dispatch: the one that it stored, or else the one that its rays come from. */
#pragma once

#include "analyze/frame/camera/camera.h"
#include "analyze/frame/camera/up-evidence.h"

typedef enum {
    RL_VIEW_FROM_GEOMETRY, /* There is no camera. */
    RL_VIEW_FROM_RAYS,
    RL_VIEW_FROM_CAMERA, /* One that the dispatch stored. */
} RlViewSource;

/* "geometry", "rays" or "camera". */
const char *rl_view_source_name(RlViewSource source);

typedef struct {
    RlViewSource source;
    RlViewCamera camera;
    uint32_t tlas; /* The one that its rays traced, or RL_NONE. */
    uint8_t mask;  /* Their cull mask. */
} RlDispatchCamera;

/* Having no camera is no failure. */
bool rl_dispatch_camera(RlUpSurvey *survey, const RlDispatch *dispatch, RlDispatchCamera *out,
                        RlJob *job, GError **error);

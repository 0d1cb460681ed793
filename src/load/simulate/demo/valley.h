/* Lays out the demo's scene. */
#pragma once

#include "core/model/capture.h"

enum { RL_VALLEY_SCENE, RL_VALLEY_SHADOW_CASTERS, RL_VALLEY_TLAS_COUNT };

/* A finished capture of the structures, with room for `dispatch_count` dispatches. */
RlCapture *rl_valley_build(uint32_t dispatch_count, RlJob *job, GError **error);

RlCamera rl_valley_camera(void);

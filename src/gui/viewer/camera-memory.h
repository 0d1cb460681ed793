/* The last camera of each recently viewed structure, across restarts. A structure is known by its
 * file, its number and its bounds, so another scene under the same name starts afresh. */
#pragma once

#include "render/camera.h"

void rl_camera_remember(const RlCapture *capture, RlTarget target, const RlViewCamera *camera);

typedef enum {
    RL_RECALLED_NOTHING,
    RL_RECALLED_SIBLING, /* That of another structure of the file, which still tells what is up. */
    RL_RECALLED_OWN,
} RlRecalled;

RlRecalled rl_camera_recall(const RlCapture *capture, RlTarget target, RlViewCamera *camera);

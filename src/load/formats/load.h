/* Captures from files, recognised by content. Errors name the file and the cause. */
#pragma once

#include "core/model/capture.h"

typedef enum {
    RL_LOAD_FULL,
    RL_LOAD_OUTLINE, /* Fast at any size: see RlCapture.outline. */
} RlLoadDepth;

/* Whether the file starts as a .rlcap or .rra does. False also when it cannot be read. */
bool rl_is_capture_file(const char *path);

/* Opens a .rlcap or a .rra. The file stays open for its rays, so it may be deleted afterwards. */
RlCapture *rl_capture_load(const char *path, RlLoadDepth depth, RlJob *job, GError **error);

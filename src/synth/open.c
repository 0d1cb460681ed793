#include "synth/open.h"

RlCapture *rl_capture_open(const char *path, RlLoadDepth depth, RlJob *job, GError **error) {
    return rl_capture_load(path, depth, job, error);
}

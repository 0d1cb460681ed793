/* Opens whatever a user names: a capture as it is, or a model through the importer. */
#pragma once

#include "load/formats/load.h"

/* A model is imported with the defaults, and is then whole at either depth. */
RlCapture *rl_capture_open(const char *path, RlLoadDepth depth, RlJob *job, GError **error);

/* The demo, made on the spot, with no file left behind. */
RlCapture *rl_capture_open_demo(RlJob *job, GError **error);

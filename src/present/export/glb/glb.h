/* One TLAS as binary glTF 2.0: a mesh for each BLAS, and a node for each instance. */
#pragma once

#include "core/model/capture.h"

/* Adds to `notes` what the file does not hold. */
bool rl_export_glb(const RlCapture *capture, uint32_t tlas, const char *path, GPtrArray *notes,
                   RlJob *job, GError **error);

/* A model to a .rlcap file. */
#pragma once

#include "model/capture.h"

/* Writes any capture that is not an outline, a block of rays at a time. A driver's trees are not
 * kept. Rays that cannot be read are left out, and their dispatch is marked as damaged. */
bool rl_rlcap_save(const RlCapture *capture, const char *path, RlJob *job, GError **error);

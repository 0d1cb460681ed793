/* A model to a .rlcap file. */
#pragma once

#include "core/model/capture.h"

#include <raylens/writer.h>

/* Writes any capture that is not an outline, a block of rays at a time. A driver's trees are not
 * kept. Rays that cannot be read are left out, and their dispatch is marked as damaged. */
bool rl_rlcap_save(const RlCapture *capture, const char *path, RlJob *job, GError **error);

/* The same into a new writer, which the caller may add more to and must finish. A failure of the
 * writer itself is left for rl_writer_finish to report. */
bool rl_rlcap_write(RlWriter *writer, const RlCapture *capture, RlJob *job, GError **error);
/* For a caller that adds the rays itself. */
void rl_rlcap_begin_dispatch(RlWriter *writer, const RlDispatch *dispatch);

/* Runs a helper program that may crash or hang on bad input. */
#pragma once

#include "base/job.h"

/* Ends it when the job is cancelled, or when it has used no processor time for `patience_ms`: a
 * busy one is ended by its own limit. When it refuses its input, the message is the last line of
 * its standard error. */
bool rl_helper_run(const char *const *argv, unsigned patience_ms, RlJob *job, GError **error);

/* Dispatch times of a program's own shaders, for a capture whose rays needed rewritten ones. */
#pragma once

#include "base/job.h"

/* Rewrites the capture at `path` with the dispatch times of `timed_path`, a capture of the same
 * work without rays, or NULL if there is none. Times without a match become unknown, and a warning
 * says why. The file is as it was after a failure. */
bool rl_cli_take_original_times(const char *path, const char *timed_path, RlJob *job,
                                GError **error);

/* What is wrong with the dispatch times of a capture with rays, as a clause. NULL if nothing is,
 * or the file cannot be read. */
const char *rl_cli_find_time_caveat(const char *path, RlJob *job);

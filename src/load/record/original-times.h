/* Dispatch times of a program's own shaders, for a capture whose rays needed rewritten ones. They
 * come from a timing run: the same work once more, without rays. */
#pragma once

#include "base/job.h"

/* Rewrites the captures at `paths` with the dispatch times of those at `timed`. Both end with NULL.
 * Times without a match become unknown, and a capture that cannot be rewritten stays as it was.
 * Returns warnings that say so, to be freed with g_strfreev. */
char **rl_take_original_times(const char *const *paths, const char *const *timed, RlJob *job);

/* What is wrong with the dispatch times of a capture with rays, as a clause. NULL if nothing is,
 * or the file cannot be read. */
const char *rl_find_time_caveat(const char *path, RlJob *job);

/* Dispatch times of a program's own shaders, for a capture whose rays needed rewritten ones. They
 * come from a timing run: the same work once more, without rays. */
#pragma once

#include "load/record/record.h"

/* The timing run for a recording with these options. It reports no events, since that recording
 * gives the same warnings. */
RlRecordedProgram *rl_timing_run_new(RlRecordOptions options, GError **error);

/* After both have run. A timing run cannot see which frames trace rays, so it may have taken
 * another one. If so, this aims it at the right frame and returns true: it must run once more. */
bool rl_timing_run_correct(RlRecordedProgram *timing, const RlRecordedProgram *recording);

/* After that: rewrites the captures of `recording` with the dispatch times of `timing`.
 * Times without a match become unknown, and a capture that cannot be rewritten stays as it was.
 * Returns warnings that say so, to be freed with g_strfreev. */
char **rl_take_original_times(const RlRecordedProgram *recording, const RlRecordedProgram *timing,
                              RlJob *job);

/* What is wrong with the dispatch times of a capture with rays, as a clause. NULL if nothing is,
 * or the file cannot be read. */
const char *rl_find_time_caveat(const char *path, RlJob *job);

/* Running out of memory. What grows with the input uses rl_try_alloc and fails with an error. On
 * the small allocations GLib would abort, so they have a last resort. */
#pragma once

#include "base/error.h"

void rl_report_no_memory(size_t count, size_t size, const char *what, GError **error);

/* From now on the failure of a small one prints "`program`: not enough memory", and ends the
 * process with `status`. Files being written keep their old contents. */
void rl_exit_when_out_of_memory(const char *program, int status);

/* Other threads than the main one run their work through this, to be covered too. */
void rl_run_with_spare_stack(void (*work)(void *data), void *data);

/* The last resort when memory runs out. What grows with the input uses rl_try_alloc and fails with
 * an error; this is for the small allocations, on which GLib would abort. */
#pragma once

/* From now on such a failure prints "`program`: not enough memory", and ends the process with
 * `status`. Files being written keep their old contents. */
void rl_exit_when_out_of_memory(const char *program, int status);

/* Other threads than the main one run their work through this, to be covered too. */
void rl_run_with_spare_stack(void (*work)(void *data), void *data);

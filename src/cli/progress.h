/* The progress bar, and Ctrl+C, for the running command. */
#pragma once

#include "base/job.h"

/* Draws the job's progress on standard error, if that is a terminal, until it is stopped. */
void rl_progress_start(RlJob *job);
void rl_progress_stop(void);

/* Makes the first SIGINT, SIGTERM or SIGHUP cancel the job, which removes temporary files. */
void rl_interrupt_watch(RlJob *job);
/* If such a signal came, ends the program by it, which is what tells a calling script to stop. */
void rl_interrupt_finish(void);

/* What the layer tells the user: through the status file, or else on standard error. */
#pragma once

#include <stddef.h>

/* `kind` is an RL_STATUS_* word. */
void rl_report(const char *kind, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Says a sentence once, and keeps it for every capture that is written later. */
void rl_report_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The kept sentences in order, then NULL. They live as long as the process. */
const char *rl_report_kept_warning(size_t index);

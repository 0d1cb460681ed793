/* The ways in which a user asks for a capture: a file, a signal and a key. Thread-safe. */
#pragma once

#include <stdbool.h>

/* Installs the signal's handler. */
void rl_requests_open(void);
void rl_requests_add(void);
/* Whether there has been a request since the last call. */
bool rl_requests_take(void);
/* Looks at the keyboard. For one thread only. */
void rl_requests_poll_key(void);

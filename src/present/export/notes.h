/* The sentences that tell the user what an exported file does not hold. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Adds "`statement`: 3 instances." unless `count` is 0. */
void rl_notes_add_count(GPtrArray *notes, const char *statement, uint64_t count,
                        const char *singular, const char *plural);

/* Counts replayed rays. The linker sends the calls here: see replay_count_dep. */
#pragma once

#include <stdint.h>

void replay_count_reset(void);
/* On the trees that were replayed on first, so not those of a fix that is tried. */
uint64_t replay_count(void);

/* Assimp and Draco trust the counts in a file. So while they run, the process may use memory and
 * processor time only in proportion to the bytes that it has read. */
#pragma once

#include <stdint.h>

/* Sets the limits, or raises them by what that many more bytes of input deserve. */
void rl_confine_allow(uint64_t input_bytes);

void rl_confine_release(void);

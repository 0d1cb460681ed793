/* A frame as a double-buffered game leaves it, small enough to count on paper. */
#pragma once

#include "core/model/capture.h"

/*  BLAS 0 "Level"  1,000 B  live
 *  BLAS 1 "Flag"     100 B  an earlier version of BLAS 2
 *  BLAS 2 "Flag"     100 B  live
 *  BLAS 3 "Crate"    500 B  destroyed 3 frames ago
 *  TLAS 0             10 B  last frame's: the level twice and the old flag; no ray traces it
 *  TLAS 1             10 B  the flag, which 3 rays miss at its root
 *  TLAS 2             10 B  the level and the flag, which 2 rays hit
 *
 * No instance has a name. The one dispatch is a compute dispatch of 1 group and 8 threads. */
RlCapture *rl_test_game(void);

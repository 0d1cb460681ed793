/* The rotations that an oriented box of RT IP 3.1 chooses from. */
#pragma once

enum { RL_RRA_ROTATION_COUNT = 104 };

typedef float RlRraRotation[9]; /* Row by row. */

const RlRraRotation *rl_rra_rotations(void);

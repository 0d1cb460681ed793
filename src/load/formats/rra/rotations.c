#include "load/formats/rra/rotations.h"

#include <math.h>
#include <pthread.h>

/* Each of a cube's 13 axes of symmetry has 8 rotations: 22.5, 45, 67.5 and 90 degrees, both ways.
 */
static const double axes[RL_RRA_ROTATION_COUNT / 8][3] = {
    {1, 0, 0}, {0, 1, 0},  {0, 0, 1}, {0, 1, 1},  {0, -1, 1}, {1, 0, 1},   {1, 0, -1},
    {1, 1, 0}, {-1, 1, 0}, {1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {-1, -1, 1},
};

static RlRraRotation table[RL_RRA_ROTATION_COUNT];

/* Rodrigues' formula. Worked in double, it rounds to the floats that the hardware has. */
static void rotate_about(const double axis[3], double cosine, double sine, RlRraRotation out) {
    double length = sqrt(axis[0] * axis[0] + axis[1] * axis[1] + axis[2] * axis[2]);
    double u[3] = {axis[0] / length, axis[1] / length, axis[2] / length};
    const double cross[9] = {0, -u[2], u[1], u[2], 0, -u[0], -u[1], u[0], 0};
    for (int i = 0; i < 9; i++)
        out[i] =
            (float)((i % 4 ? 0 : cosine) + (1 - cosine) * u[i / 3] * u[i % 3] + sine * cross[i]);
}

static void fill_table(void) {
    for (int i = 0; i < RL_RRA_ROTATION_COUNT; i++) {
        int steps = i % 8 / 2 + 1;
        double angle = steps * (i % 2 ? -M_PI : M_PI) / 8;
        rotate_about(axes[i / 8], steps == 4 ? 0 : cos(angle), sin(angle), table[i]);
    }
}

const RlRraRotation *rl_rra_rotations(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_table);
    return (const RlRraRotation *)table;
}

#include "present/export/glb/shear.h"

#include <math.h>
#include <stddef.h>

enum { SWEEPS = 12 };

/* What rounding leaves of a right angle between the columns of a float matrix. */
static const double right_angle_tolerance = 1e-5;

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static bool are_perpendicular(const double a[3], const double b[3]) {
    return fabs(dot(a, b)) <= right_angle_tolerance * sqrt(dot(a, a) * dot(b, b));
}

static void turn(double a[3], double b[3], double angle) {
    for (size_t i = 0; i < 3; i++) {
        double first = a[i];
        a[i] = cos(angle) * first + sin(angle) * b[i];
        b[i] = cos(angle) * b[i] - sin(angle) * first;
    }
}

/* One-sided Jacobi: turn pairs of columns until all are perpendicular, and collect the turns. */
bool rl_glb_split_shear(const float transform[12], float outer[12], float inner[12]) {
    double columns[3][3], turns[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (size_t i = 0; i < 9; i++)
        columns[i / 3][i % 3] = transform[i % 3 * 4 + i / 3];
    if (are_perpendicular(columns[0], columns[1]) && are_perpendicular(columns[1], columns[2]) &&
        are_perpendicular(columns[2], columns[0]))
        return false;
    for (size_t step = 0; step < (size_t)3 * SWEEPS; step++) {
        size_t p = step % 3, q = (p + 1) % 3;
        double *a = columns[p], *b = columns[q];
        double angle = dot(a, b) == 0 ? 0 : atan(2 * dot(a, b) / (dot(a, a) - dot(b, b))) / 2;
        turn(a, b, angle);
        turn(turns[p], turns[q], angle);
    }
    for (size_t row = 0; row < 3; row++) {
        for (size_t column = 0; column < 3; column++) {
            outer[row * 4 + column] = (float)columns[column][row];
            inner[row * 4 + column] = (float)turns[row][column];
        }
        outer[row * 4 + 3] = transform[row * 4 + 3];
        inner[row * 4 + 3] = 0;
    }
    return true;
}

#include "import/polygon.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* The polygon as seen along the axis that it faces most, from where it is counter-clockwise. */
typedef struct {
    const float *vertices;
    size_t across, up;
} Plane;

static double turn(const Plane *plane, size_t a, size_t b, size_t c) {
    const float *x = plane->vertices + plane->across, *y = plane->vertices + plane->up;
    return ((double)x[3 * b] - x[3 * a]) * ((double)y[3 * c] - y[3 * a]) -
           ((double)y[3 * b] - y[3 * a]) * ((double)x[3 * c] - x[3 * a]);
}

static Plane find_plane(const float *vertices, const uint32_t *corners, size_t count) {
    Plane best = {vertices, 0, 1};
    double largest = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        Plane plane = {vertices, axis, (axis + 1) % 3};
        double area = 0;
        for (size_t i = 2; i < count; i++)
            area += turn(&plane, corners[0], corners[i - 1], corners[i]);
        if (fabs(area) > largest) {
            largest = fabs(area);
            best = area > 0 ? plane : (Plane){vertices, plane.up, plane.across};
        }
    }
    return best;
}

static bool is_convex(const Plane *plane, const uint32_t *corners, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (turn(plane, corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) < 0)
            return false;
    return true;
}

static bool is_ear(const Plane *plane, const uint32_t *corners, size_t count,
                   const uint32_t ear[3]) {
    if (!(turn(plane, ear[0], ear[1], ear[2]) > 0))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint32_t other = corners[i];
        if (other != ear[0] && other != ear[1] && other != ear[2] &&
            turn(plane, ear[0], ear[1], other) >= 0 && turn(plane, ear[1], ear[2], other) >= 0 &&
            turn(plane, ear[2], ear[0], other) >= 0)
            return false;
    }
    return true;
}

void rl_polygon_split(const float *vertices, uint32_t *corners, size_t count, uint32_t *triangles) {
    Plane plane = count > 3 ? find_plane(vertices, corners, count) : (Plane){0};
    bool concave = count > 3 && !is_convex(&plane, corners, count);
    /* Clip ears. An outline that crosses itself may run out of them. */
    for (size_t at = 0, misses = 0; concave && count > 3 && misses < count; at = (at + 1) % count) {
        const uint32_t ear[3] = {corners[(at + count - 1) % count], corners[at],
                                 corners[(at + 1) % count]};
        misses++;
        if (!is_ear(&plane, corners, count, ear))
            continue;
        memcpy(triangles, ear, sizeof ear);
        triangles += 3;
        memmove(corners + at, corners + at + 1, (--count - at) * sizeof *corners);
        misses = 0;
    }
    for (size_t i = 2; i < count; i++, triangles += 3)
        memcpy(triangles, (uint32_t[]){corners[0], corners[i - 1], corners[i]},
               sizeof(uint32_t[3]));
}

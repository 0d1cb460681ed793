#include "core/trace/intersect.h"

#include <string.h>

static bool all_zero(const float vector[3]) {
    return vector[0] == 0 && vector[1] == 0 && vector[2] == 0;
}

const char *rl_ray_problem(const RlRay *ray) {
    if (!rl_is_finite(ray->origin))
        return "its origin is not finite";
    if (!rl_is_finite(ray->direction))
        return "its direction is not finite";
    if (all_zero(ray->direction))
        return "its direction is zero";
    if (isnan(ray->t_min) || isnan(ray->t_max))
        return "its minimum or maximum distance is not a number";
    if (ray->t_min < 0)
        return "its minimum distance is negative";
    if (ray->t_min > ray->t_max)
        return "its minimum distance is above its maximum";
    return NULL;
}

bool rl_local_ray_init(RlLocalRay *ray, const float origin[3], const float direction[3],
                       float t_min) {
    if (!rl_is_finite(origin) || !rl_is_finite(direction) || all_zero(direction))
        return false;
    unsigned largest = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        ray->origin[axis] = origin[axis];
        ray->direction[axis] = direction[axis];
        ray->inverse[axis] = 1 / direction[axis];
        largest = fabsf(direction[axis]) > fabsf(direction[largest]) ? axis : largest;
    }
    ray->t_min = fabsf(t_min); /* Not -0, so that distances also compare as integers. */
    ray->axes[2] = largest;
    for (unsigned i = 0; i < 2; i++) {
        ray->axes[i] = (largest + 1 + i) % 3;
        ray->shear[i] = direction[ray->axes[i]] * ray->inverse[largest];
    }
    return true;
}

bool rl_local_ray_rotate(const RlLocalRay *ray, const float rotation[9], RlLocalRay *out) {
    const float *o = ray->origin, *d = ray->direction;
    float origin[3], direction[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = rotation + 3 * axis;
        origin[axis] = row[0] * o[0] + row[1] * o[1] + row[2] * o[2];
        direction[axis] = row[0] * d[0] + row[1] * d[1] + row[2] * d[2];
    }
    return rl_local_ray_init(out, origin, direction, ray->t_min);
}

/* A ray that lies in a face of the box gives 0 times infinity there. The comparisons pass over
 * that NaN, so the face counts as inside. */
bool rl_slab_test(const RlLocalRay *ray, const RlBox *box, float t_max, float span[2]) {
    float entry = ray->t_min, leave = t_max;
    for (int axis = 0; axis < 3; axis++) {
        bool backwards = signbit(ray->inverse[axis]);
        float near = ((backwards ? box->max : box->min)[axis] - ray->origin[axis]);
        float far = ((backwards ? box->min : box->max)[axis] - ray->origin[axis]);
        near *= ray->inverse[axis];
        far *= ray->inverse[axis];
        entry = near > entry ? near : entry;
        leave = far < leave ? far : leave;
    }
    span[0] = entry;
    span[1] = leave;
    return entry <= leave * RL_SLAB_MARGIN && !rl_box_is_empty(box);
}

/* Twice the signed area that each edge spans with the ray, as the weight of the corner opposite.
 * False if they differ in sign. The products are exact, since on a long thin triangle they nearly
 * cancel, and their rounding would move the hit far along it. */
static bool edge_weights(const float x[3], const float y[3], float weights[3]) {
    bool negative = false, positive = false;
    for (int corner = 0; corner < 3; corner++) {
        int from = (corner + 1) % 3, to = (corner + 2) % 3;
        double weight = (double)x[from] * y[to] - (double)y[from] * x[to];
        negative |= weight < 0;
        positive |= weight > 0;
        weights[corner] = (float)weight;
    }
    return negative != positive;
}

/* Woop, Benthin and Wald (2013): shear the corners so that the ray runs along an axis. Triangles
 * that share an edge compute the same weight for it, so no ray passes between them. */
bool rl_triangle_test(const RlLocalRay *ray, const float *const corners[3], float t_max,
                      RlHit *hit) {
    unsigned kx = ray->axes[0], ky = ray->axes[1], kz = ray->axes[2];
    float x[3], y[3], z[3], w[3];
    for (int i = 0; i < 3; i++) {
        z[i] = corners[i][kz] - ray->origin[kz];
        x[i] = (corners[i][kx] - ray->origin[kx]) - ray->shear[0] * z[i];
        y[i] = (corners[i][ky] - ray->origin[ky]) - ray->shear[1] * z[i];
    }
    if (!edge_weights(x, y, w) || rl_triangle_lies_along_axis(corners))
        return false;
    float area = w[0] + w[1] + w[2];
    float t = (w[0] * z[0] + w[1] * z[1] + w[2] * z[2]) / area * ray->inverse[kz];
    if (!(t > ray->t_min && t < t_max))
        return false;
    hit->t = t;
    hit->u = w[1] / area;
    hit->v = w[2] / area;
    /* The front is the side from which the corners run counter-clockwise, in right-handed axes. */
    hit->front_face = (area > 0) == (ray->inverse[kz] < 0);
    return true;
}

static bool prepare(const RlRay *ray, RlLocalRay *local) {
    return !rl_ray_problem(ray) &&
           rl_local_ray_init(local, ray->origin, ray->direction, ray->t_min);
}

bool rl_intersect_triangle(const RlRay *ray, const float *const corners[3], RlHit *hit) {
    RlLocalRay local;
    return prepare(ray, &local) && rl_triangle_test(&local, corners, ray->t_max, hit);
}

bool rl_intersect_box(const RlRay *ray, const RlBox *box, RlHit *hit) {
    RlLocalRay local;
    float span[2];
    if (!prepare(ray, &local) || !rl_slab_test(&local, box, ray->t_max, span))
        return false;
    hit->t = span[0];
    return true;
}

bool rl_ray_to_object(const RlRay *ray, const RlInstance *instance, RlRay *out) {
    float inverse[12];
    if (!rl_transform_invert(instance->transform, inverse))
        return false;
    *out = *ray;
    /* The translation comes first, as in Mesa's drivers. The order decides the origin's last bit,
     * and that decides whether a ray that starts on a surface hits it. */
    const float *o = ray->origin;
    float origin[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = inverse + 4 * axis;
        origin[axis] = row[3] + row[0] * o[0] + row[1] * o[1] + row[2] * o[2];
    }
    memcpy(out->origin, origin, sizeof origin);
    rl_transform_vector(inverse, out->direction, out->direction);
    return true;
}

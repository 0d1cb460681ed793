/* cglm's vectors by value, and their bridge to the model's arrays. */
#pragma once

#include "capture/writer/order.h"

#include <cglm/struct/vec3.h>

static inline vec3s rl_vec3(const float v[3]) {
    return (vec3s){{v[0], v[1], v[2]}};
}

static inline void rl_vec3_store(vec3s v, float out[3]) {
    glm_vec3_copy(v.raw, out);
}

/* origin + direction * distance */
static inline vec3s rl_vec3_along(vec3s origin, vec3s direction, float distance) {
    return glms_vec3_add(origin, glms_vec3_scale(direction, distance));
}

/* Zero for a vector with no direction. Its length is taken in double, so that a scene in any unit
 * neither overflows nor rounds to nothing. */
static inline vec3s rl_vec3_unit(vec3s v) {
    double x = v.x, y = v.y, z = v.z, length = sqrt(x * x + y * y + z * z);
    double scale = length > 0 && isfinite(length) ? 1 / length : 0;
    return scale > 0 ? (vec3s){{(float)(x * scale), (float)(y * scale), (float)(z * scale)}}
                     : (vec3s){{0}};
}

/* For qsort. Neither is NaN. */
static inline int rl_order_floats(const void *left, const void *right) {
    return RL_ORDER(*(const float *)left, *(const float *)right);
}

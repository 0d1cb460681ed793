#include "core/model/camera.h"

#include <cglm/vec3.h>

/* In double, since a scene may be too small or too large for the squares of floats. */
bool rl_normalize(float vector[3]) {
    double x = vector[0], y = vector[1], z = vector[2], length = sqrt(x * x + y * y + z * z);
    if (!(length > 0 && isfinite(length)))
        return false;
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = (float)((double)vector[axis] / length);
    return true;
}

void rl_camera_axes(const RlCamera *camera, float right[3], float up[3], float forward[3]) {
    RlCamera copy = *camera;
    glm_vec3_sub(copy.target, copy.eye, forward);
    if (!rl_normalize(forward))
        glm_vec3_copy((vec3){0, 0, -1}, forward);
    rl_normalize(copy.up);
    glm_vec3_cross(forward, copy.up, right);
    if (!(glm_vec3_norm(right) >= 1e-4F &&
          rl_normalize(right))) { /* It looks straight up or down. */
        glm_vec3_cross(forward, fabsf(forward[2]) > 0.9F ? (vec3){0, 1, 0} : (vec3){0, 0, -1},
                       right);
        rl_normalize(right);
    }
    glm_vec3_cross(right, forward, up);
}

float rl_camera_fit_distance(const RlCamera *camera, const RlBox *box, float aspect,
                             bool orthographic) {
    vec3 right, up, forward, center;
    rl_camera_axes(camera, right, up, forward);
    rl_box_center(box, center);
    float slope = tanf(camera->vertical_fov / 2), distance = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        vec3 point;
        rl_box_corner(box, corner, point);
        glm_vec3_sub(point, center, point);
        float across =
            fmaxf(fabsf(glm_vec3_dot(point, right)) / aspect, fabsf(glm_vec3_dot(point, up)));
        distance =
            fmaxf(distance, across / slope - (orthographic ? 0 : glm_vec3_dot(point, forward)));
    }
    return distance;
}

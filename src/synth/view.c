#include "synth/view.h"

#include <cglm/vec3.h>
#include <string.h>

static const float FRAMING_FOV = 0.7853982F; /* 45 degrees */
static const float OCCLUSION_SHARE = 0.05F;  /* Of the scene's diagonal. */

void rl_tangent_frame(const float normal[3], float tangent[3], float bitangent[3]) {
    vec3 axis = {normal[0], normal[1], normal[2]}, other = {0};
    other[fabsf(normal[0]) < 0.6F ? 0 : 1] = 1;
    glm_vec3_crossn(other, axis, tangent);
    glm_vec3_cross(axis, tangent, bitangent);
}

/* In double, since a scene may be too small or too large for the squares of floats. */
static bool normalize(float vector[3]) {
    double length = hypot(hypot((double)vector[0], (double)vector[1]), (double)vector[2]);
    if (!(length > 0 && isfinite(length)))
        return false;
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = (float)((double)vector[axis] / length);
    return true;
}

void rl_camera_axes(const RlCamera *camera, float right[3], float up[3], float forward[3]) {
    RlCamera copy = *camera;
    glm_vec3_sub(copy.target, copy.eye, forward);
    if (!normalize(forward))
        glm_vec3_copy((vec3){0, 0, -1}, forward);
    normalize(copy.up);
    glm_vec3_cross(forward, copy.up, right);
    if (glm_vec3_norm(right) < 1e-4F || !normalize(right)) /* It looks straight up or down. */
        rl_tangent_frame(forward, up, right);
    glm_vec3_cross(right, forward, up);
}

RlCamera rl_camera_framing(const RlBox *bounds, unsigned up, float aspect) {
    RlBox box = rl_box_diagonal(bounds) > 0 ? *bounds : (RlBox){{-1, -1, -1}, {1, 1, 1}};
    RlCamera camera = {.vertical_fov = FRAMING_FOV};
    camera.up[up] = 1;
    /* The front of a model faces +z when y is up, and -y when z is. */
    static const float views[3][3] = {{0.45F, 0.55F, 1}, {0.55F, 0.45F, 1}, {0.55F, -1, 0.45F}};
    vec3 right, above, forward;
    memcpy(camera.eye, views[up], sizeof camera.eye);
    rl_camera_axes(&camera, right, above, forward);
    rl_box_center(&box, camera.target);

    float slope = tanf(FRAMING_FOV / 2), distance = 0;
    for (unsigned corner = 0; corner < 8; corner++) {
        vec3 point;
        rl_box_corner(&box, corner, point);
        glm_vec3_sub(point, camera.target, point);
        float across =
            fmaxf(fabsf(glm_vec3_dot(point, right)) / aspect, fabsf(glm_vec3_dot(point, above)));
        distance = fmaxf(distance, across / slope - glm_vec3_dot(point, forward));
    }
    glm_vec3_copy(camera.target, camera.eye);
    glm_vec3_muladds(forward, -1.02F * distance, camera.eye);
    return camera;
}

RlView rl_view_new(const RlCamera *camera, const RlBox *bounds, uint32_t width, uint32_t height) {
    RlView view = {.camera = *camera, .width = width, .height = height};
    vec3 right, up, forward;
    rl_camera_axes(camera, right, up, forward);
    glm_vec3_copy(view.camera.up, view.sun);
    normalize(view.sun);
    glm_vec3_muladds(right, -0.7F, view.sun);
    glm_vec3_muladds(forward, -0.4F, view.sun);
    normalize(view.sun);

    RlBox seen = *bounds;
    rl_box_add_point(&seen, camera->eye);
    rl_box_add_point(&seen, camera->target);
    view.reach = (float)fmin(2 * rl_box_diagonal(&seen), FLT_MAX);
    view.occlusion_reach = fminf(OCCLUSION_SHARE * (float)rl_box_diagonal(bounds), view.reach);
    return view;
}

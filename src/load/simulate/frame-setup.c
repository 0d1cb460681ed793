#include "load/simulate/frame-setup.h"

#include <cglm/vec3.h>
#include <string.h>

static const float OCCLUSION_SHARE = 0.05F; /* Of the scene's diagonal. */

void rl_tangent_frame(const float normal[3], float tangent[3], float bitangent[3]) {
    vec3 axis = {normal[0], normal[1], normal[2]}, other = {0};
    other[fabsf(normal[0]) < 0.6F ? 0 : 1] = 1;
    glm_vec3_crossn(other, axis, tangent);
    glm_vec3_cross(axis, tangent, bitangent);
}

RlCamera rl_camera_framing(const RlBox *bounds, unsigned up, float aspect) {
    RlBox box = rl_box_diagonal(bounds) > 0 ? *bounds : (RlBox){{-1, -1, -1}, {1, 1, 1}};
    RlCamera camera = {.vertical_fov = RL_DEFAULT_FOV};
    camera.up[up] = 1;
    /* The front of a model faces +z when y is up, and -y when z is. */
    static const float views[3][3] = {{0.45F, 0.55F, 1}, {0.55F, 0.45F, 1}, {0.55F, -1, 0.45F}};
    vec3 right, above, forward;
    memcpy(camera.eye, views[up], sizeof camera.eye);
    rl_camera_axes(&camera, right, above, forward);
    float distance = rl_camera_fit_distance(&camera, &box, aspect, false);
    rl_box_center(&box, camera.target);
    glm_vec3_copy(camera.target, camera.eye);
    glm_vec3_muladds(forward, -1.02F * distance, camera.eye);
    return camera;
}

RlFrameSetup rl_frame_setup_new(const RlCamera *camera, const RlBox *bounds, uint32_t width,
                                uint32_t height) {
    RlFrameSetup view = {.camera = *camera, .width = width, .height = height};
    vec3 right, up, forward;
    rl_camera_axes(camera, right, up, forward);
    glm_vec3_copy(view.camera.up, view.sun);
    rl_normalize(view.sun);
    glm_vec3_muladds(right, -0.7F, view.sun);
    glm_vec3_muladds(forward, -0.4F, view.sun);
    rl_normalize(view.sun);

    RlBox seen = *bounds;
    rl_box_add_point(&seen, camera->eye);
    rl_box_add_point(&seen, camera->target);
    view.reach = (float)fmin(2 * rl_box_diagonal(&seen), FLT_MAX);
    view.occlusion_reach = fminf(OCCLUSION_SHARE * (float)rl_box_diagonal(bounds), view.reach);
    return view;
}

#include "present/render/ray-view.h"

#include "analyze/frame/camera/vector.h"

/* The share of the way that is clear. */
static float clear_share(const RlView *view, vec3s from, vec3s to) {
    RlRay ray = {.t_max = 1, .mask = 0xFFU & ~(uint32_t)view->style.masked_out};
    rl_vec3_store(from, ray.origin);
    rl_vec3_store(glms_vec3_sub(to, from), ray.direction);
    RlTraceResult result;
    rl_trace_rays(rl_analysis_tracer(view->viewed->analysis), view->viewed->target, &ray, 1, NULL,
                  &result);
    return result.found ? result.hit.t : 1;
}

/* Of three points along it. Its very ends are often on surfaces. */
static int points_seen(const RlView *view, const RlViewCamera *camera, vec3s from, vec3s to) {
    int seen = 0;
    for (int i = 0; i < 3; i++) {
        vec3s point = glms_vec3_lerp(from, to, 0.1F + 0.4F * (float)i);
        seen += clear_share(view, rl_vec3(camera->eye), point) >= 1;
    }
    return seen;
}

RlViewCamera rl_camera_for_segment(const RlView *view, const float from[3], const float to[3],
                                   float aspect) {
    /* Sideways, backwards and upwards. */
    static const float stands[][3] = {{1, 0.6F, 0.6F}, {-1, 0.6F, 0.6F}, {1, 1, 0.2F},
                                      {-1, 1, 0.2F},   {1, 3, 0.5F},     {-1, 3, 0.5F}};
    RlBox box = RL_BOX_EMPTY;
    rl_box_add_point(&box, from);
    rl_box_add_point(&box, to);
    RlViewCamera camera = rl_camera_for_box(&box, view->viewed->cameras->up_axis, aspect);
    camera.mirrored = view->viewed->cameras->mirrored;
    vec3s start = rl_vec3(from), end = rl_vec3(to), up = rl_vec3(camera.up);
    vec3s along = rl_vec3_unit(glms_vec3_sub(end, start)), side = glms_vec3_cross(along, up);
    if (glms_vec3_norm(side) < 0.2F) { /* A steep ray is seen well from any side. */
        if (points_seen(view, &camera, start, end) >= 2)
            return camera;
        side = rl_vec3(rl_projection(&camera, NULL, 1, 1).right);
    }
    side = rl_vec3_unit(side);
    RlViewCamera best = camera;
    int most = -1;
    for (size_t i = 0; i < G_N_ELEMENTS(stands) && most < 3; i++) {
        vec3s back = rl_vec3_along(glms_vec3_scale(side, stands[i][0]), along, -stands[i][1]);
        back = rl_vec3_unit(rl_vec3_along(back, up, stands[i][2]));
        RlViewCamera tried = camera;
        rl_vec3_store(rl_vec3_along(rl_vec3(camera.target), back, rl_camera_distance(&camera)),
                      tried.eye);
        rl_camera_frame(&tried, &box, aspect);
        int seen = points_seen(view, &tried, start, end);
        if (seen > most) {
            most = seen;
            best = tried;
        }
    }
    if (most >= 2)
        return best;
    /* The ray itself is a clear line, so there is room beside it. */
    vec3s base = glms_vec3_lerp(start, end, 0.02F);
    vec3s aside = rl_vec3_along(base, glms_vec3_add(side, glms_vec3_cross(side, along)),
                                0.15F * glms_vec3_distance(start, end));
    rl_vec3_store(glms_vec3_lerp(base, aside, 0.8F * clear_share(view, base, aside)), camera.eye);
    rl_vec3_store(glms_vec3_lerp(start, end, 0.75F), camera.target);
    return rl_camera_is_valid(&camera) ? camera : best;
}

#include "analyze/frame/camera/camera.h"

#include "analyze/frame/camera/vector.h"

RlProjection rl_projection(const RlViewCamera *camera, const RlBox *bounds, float width,
                           float height) {
    float distance = rl_camera_distance(camera);
    RlProjection p = {.width = width,
                      .height = height,
                      .pixel = 2 * tanf(camera->fov / 2) / height,
                      .near = distance * 1e-4F,
                      .orthographic = camera->orthographic};
    RlCamera plain = rl_camera_plain(camera);
    memcpy(p.eye, plain.eye, sizeof p.eye);
    rl_camera_axes(&plain, p.right, p.up, p.forward);
    if (camera->mirrored)
        glm_vec3_negate(p.right);
    if (!p.orthographic)
        return p;
    p.pixel *= distance;
    p.near = 0;
    for (unsigned i = 0; bounds && !rl_box_is_empty(bounds) && i < 8; i++) {
        float corner[3];
        rl_box_corner(bounds, i, corner);
        p.near = fminf(p.near, rl_projection_depth(&p, corner) * 1.01F);
    }
    return p;
}

RlRay rl_projection_ray(const RlProjection *p, float x, float y) {
    float across = (x - p->width / 2) * p->pixel, above = (p->height / 2 - y) * p->pixel;
    float scale = p->orthographic ? 1 : 1 / sqrtf(1 + across * across + above * above);
    RlRay ray = {.t_max = FLT_MAX, .mask = 0xFF};
    for (int axis = 0; axis < 3; axis++) {
        float offset = p->right[axis] * across + p->up[axis] * above;
        ray.origin[axis] =
            p->eye[axis] + (p->orthographic ? offset + p->forward[axis] * p->near : 0);
        ray.direction[axis] = (p->forward[axis] + (p->orthographic ? 0 : offset)) * scale;
    }
    return ray;
}

/* Right, up and depth. Doubles keep a ray that runs to 1e38 finite. */
static void to_view(const RlProjection *p, const float point[3], double view[3]) {
    const float *const axes[3] = {p->right, p->up, p->forward};
    for (int i = 0; i < 3; i++) {
        view[i] = 0;
        for (int axis = 0; axis < 3; axis++)
            view[i] += ((double)point[axis] - p->eye[axis]) * axes[i][axis];
    }
}

static void to_picture(const RlProjection *p, const double view[3], float out[3]) {
    double pixel = p->pixel * (p->orthographic ? 1 : fmax(view[2], p->near));
    out[0] = (float)(p->width / 2 + view[0] / pixel);
    out[1] = (float)(p->height / 2 - view[1] / pixel);
    out[2] = (float)view[2];
}

float rl_projection_depth(const RlProjection *p, const float point[3]) {
    return glms_vec3_dot(glms_vec3_sub(rl_vec3(point), rl_vec3(p->eye)), rl_vec3(p->forward));
}

bool rl_projection_point(const RlProjection *p, const float point[3], float out[3]) {
    double view[3];
    to_view(p, point, view);
    to_picture(p, view, out);
    return (p->orthographic || view[2] >= p->near) && isfinite(out[0]) && isfinite(out[1]);
}

/* How far inside the view a point is: planes 0 to 3 are the picture's sides, and 4 is in front. */
static double inside(const RlProjection *p, const double view[3], int plane) {
    if (plane == 4)
        return p->orthographic ? 1 : view[2] - p->near;
    double half = ((plane < 2 ? p->width : p->height) / 2 + 1) * (double)p->pixel;
    return half * (p->orthographic ? 1 : view[2]) + (plane % 2 ? 1 : -1) * view[plane / 2];
}

bool rl_projection_segment(const RlProjection *p, const float from[3], const float to[3],
                           float out[2][3]) {
    double ends[2][3];
    to_view(p, from, ends[0]);
    to_view(p, to, ends[1]);
    for (int plane = 4; plane >= 0; plane--) {
        const double by[2] = {inside(p, ends[0], plane), inside(p, ends[1], plane)};
        if (!isfinite(by[0] + by[1]) || (by[0] < 0 && by[1] < 0))
            return false;
        if (by[0] >= 0 && by[1] >= 0)
            continue;
        int cut = by[0] < 0 ? 0 : 1, kept = 1 - cut;
        /* Measured from the end that is nearer the plane, which keeps the digits that matter. */
        int base = fabs(by[cut]) < fabs(by[kept]) ? cut : kept;
        double share = by[base] / (by[base] - by[1 - base]);
        for (int axis = 0; axis < 3; axis++)
            ends[cut][axis] = ends[base][axis] + (ends[1 - base][axis] - ends[base][axis]) * share;
    }
    for (int end = 0; end < 2; end++) {
        to_picture(p, ends[end], out[end]);
        if (!(fabsf(out[end][0]) < p->width * 2 + 4 && fabsf(out[end][1]) < p->height * 2 + 4))
            return false;
    }
    return true;
}

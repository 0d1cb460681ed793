#include "render/camera.h"

#include "render/vector.h"

enum { TOP, BOTTOM, LEFT, RIGHT, PROBES };

/* The first ray of the launch in the middle of an edge. */
typedef struct {
    vec3s origin, direction;
} Probe;

static RlUpAxis nearest_axis(const float up[3]) {
    unsigned best = 0;
    for (unsigned axis = 1; axis < 3; axis++)
        if (fabsf(up[axis]) > fabsf(up[best]))
            best = axis;
    return (RlUpAxis)(up[best] < 0 ? best + 3 : best);
}

RlUpAxis rl_capture_up_axis(const RlCapture *capture) {
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        if (capture->dispatches[i].camera.vertical_fov > 0)
            return nearest_axis(capture->dispatches[i].camera.up);
    return RL_UP_Y;
}

static bool no_camera(GError **error) {
    return rl_fail(error, RL_ERROR_USAGE,
                   "the dispatch stores no camera, and its first rays do not come from one");
}

static bool read_probe(const RlDispatch *dispatch, uint32_t x, uint32_t y, Probe *probe, RlJob *job,
                       GError **error) {
    uint32_t launch = x + y * dispatch->width, count;
    g_autoptr(RlRayBlock) block = rl_dispatch_read_launch(dispatch, launch, job, error);
    if (!block)
        return false;
    uint32_t first = rl_ray_block_find(block, launch, &count);
    if (count == 0)
        return no_camera(error);
    const RlRay *ray = &block->rays[first].ray;
    *probe = (Probe){rl_vec3(ray->origin), rl_vec3_unit(rl_vec3(ray->direction))};
    return true;
}

/* Probes of an even size are half a pixel off centre, so each axis is taken from its own pair. */
static bool fit_perspective(const Probe p[PROBES], float stretch, RlViewCamera *camera) {
    vec3s eye = p[TOP].origin;
    for (int i = 0; i < PROBES; i++)
        if (glms_vec3_distance(p[i].origin, eye) > 1e-4F * (1 + glms_vec3_norm(eye)))
            return false;
    vec3s up = glms_vec3_sub(p[TOP].direction, p[BOTTOM].direction);
    vec3s right = glms_vec3_sub(p[RIGHT].direction, p[LEFT].direction);
    vec3s middle = glms_vec3_add(p[TOP].direction, p[BOTTOM].direction);
    vec3s forward = rl_vec3_unit(glms_vec3_cross(up, right));
    if (glms_vec3_dot(forward, middle) < 0) { /* Its rows run from the bottom up. */
        forward = glms_vec3_negate(forward);
        up = glms_vec3_negate(up);
    }
    rl_vec3_store(eye, camera->eye);
    rl_vec3_store(rl_vec3_along(eye, forward, 1 + glms_vec3_norm(eye)), camera->target);
    rl_vec3_store(rl_vec3_unit(up), camera->up);
    camera->fov = 2 * atanf(stretch * glms_vec3_norm(up) / glms_vec3_dot(middle, forward));
    return true;
}

static bool fit_orthographic(const Probe p[PROBES], float stretch, RlViewCamera *camera) {
    vec3s forward = p[TOP].direction;
    vec3s up = glms_vec3_sub(p[TOP].origin, p[BOTTOM].origin);
    vec3s right = glms_vec3_sub(p[RIGHT].origin, p[LEFT].origin);
    /* Shadow rays towards a sun are parallel too, but do not start on one plane across them. */
    for (int i = 0; i < PROBES; i++)
        if (glms_vec3_dot(p[i].direction, forward) < 0.9999F ||
            fabsf(glms_vec3_dot(glms_vec3_sub(p[i].origin, p[TOP].origin), forward)) >
                1e-3F * glms_vec3_norm(up))
            return false;
    if (glms_vec3_dot(glms_vec3_cross(up, right), forward) < 0)
        up = glms_vec3_negate(up);
    vec3s eye = glms_vec3_center(p[TOP].origin, p[BOTTOM].origin), side = rl_vec3_unit(right);
    vec3s between = glms_vec3_center(p[LEFT].origin, p[RIGHT].origin);
    eye = rl_vec3_along(eye, side, glms_vec3_dot(glms_vec3_sub(between, eye), side));
    float distance = stretch * glms_vec3_norm(up) / (2 * tanf(camera->fov / 2));
    rl_vec3_store(eye, camera->eye);
    rl_vec3_store(rl_vec3_along(eye, forward, distance), camera->target);
    rl_vec3_store(rl_vec3_unit(up), camera->up);
    camera->orthographic = true;
    return true;
}

static bool estimate(const RlDispatch *dispatch, RlViewCamera *camera, RlJob *job, GError **error) {
    uint32_t width = dispatch->width, height = dispatch->height;
    if (width < 2 || height < 2 || dispatch->depth == 0)
        return no_camera(error);
    const uint32_t at[PROBES][2] = {
        {width / 2, 0}, {width / 2, height - 1}, {0, height / 2}, {width - 1, height / 2}};
    Probe probes[PROBES];
    for (int i = 0; i < PROBES; i++)
        if (!read_probe(dispatch, at[i][0], at[i][1], &probes[i], job, error))
            return false;
    float stretch = (float)height / (float)(height - 1); /* From pixels' centres to the edges. */
    return fit_perspective(probes, stretch, camera) || fit_orthographic(probes, stretch, camera) ||
           no_camera(error);
}

bool rl_camera_from_dispatch(const RlDispatch *dispatch, RlViewCamera *camera, RlJob *job,
                             GError **error) {
    RlViewCamera found = {.fov = RL_DEFAULT_FOV};
    if (dispatch->camera.vertical_fov > 0) {
        memcpy(found.eye, dispatch->camera.eye, sizeof found.eye);
        memcpy(found.target, dispatch->camera.target, sizeof found.target);
        memcpy(found.up, dispatch->camera.up, sizeof found.up);
        found.fov = dispatch->camera.vertical_fov;
    } else if (!estimate(dispatch, &found, job, error)) {
        return false;
    }
    found.up_axis = nearest_axis(found.up);
    if (!rl_camera_is_valid(&found))
        return no_camera(error);
    *camera = found;
    return true;
}

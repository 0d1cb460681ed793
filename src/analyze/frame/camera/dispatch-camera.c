#include "analyze/frame/camera/dispatch-camera.h"

#include "analyze/frame/camera/camera-fit.h"
#include "analyze/frame/camera/up-axis.h"

enum { SLICES_TRIED = 3, KINDS_TRIED = 6, SURFACE_PROBES = 32 };

const char *rl_view_source_name(RlViewSource source) {
    static const char *const names[] = {"geometry", "rays", "camera"};
    return names[source];
}

/* Rays that one line of a shader traced have the same place in their launches, flags and mask. */
static int order_by_kind(const void *left, const void *right) {
    const RlSampledRay *a = left, *b = right;
    const uint32_t keys[][2] = {{a->order, b->order},
                                {a->ray.flags, b->ray.flags},
                                {a->ray.mask, b->ray.mask},
                                {a->tlas, b->tlas}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return RL_ORDER(keys[i][0], keys[i][1]);
    return 0;
}

static int order_by_kind_and_launch(const void *left, const void *right) {
    const RlSampledRay *a = left, *b = right;
    int kind = order_by_kind(a, b);
    return kind ? kind : a->y != b->y ? RL_ORDER(a->y, b->y) : RL_ORDER(a->x, b->x);
}

/* A flat wall's shadow or mirror rays can look just like a camera's, but for what is behind them.
 */
static bool start_on_surfaces(const RlAnalysis *analysis, const RlSampledRay *rays, size_t count,
                              const RlCameraFit *fit) {
    if (rays->tlas == RL_NONE || !(fit->orthographic || fit->near > 0))
        return false;
    float reach = fit->orthographic ? 0.02F * fit->half_height : fit->near / 2;
    unsigned blocked = 0;
    for (size_t i = 0; i < SURFACE_PROBES; i++) {
        const RlRay *ray = &rays[i * count / SURFACE_PROBES].ray;
        vec3s back = glms_vec3_negate(rl_vec3_unit(rl_vec3(ray->direction)));
        float lead = reach / 100 + 1e-6F * rl_largest_coordinate(ray->origin);
        RlRay probe = {.t_max = reach + 2 * lead, .mask = ray->mask};
        rl_vec3_store(rl_vec3_along(rl_vec3(ray->origin), back, -lead), probe.origin);
        rl_vec3_store(back, probe.direction);
        RlTraceResult result;
        rl_trace_rays(rl_analysis_tracer(analysis), (RlTarget){.index = rays->tlas}, &probe, 1,
                      NULL, &result);
        blocked += result.found;
    }
    return blocked > SURFACE_PROBES * 3 / 4;
}

static RlViewCamera camera_of_fit(RlUpSurvey *survey, const RlCameraFit *fit, uint32_t tlas) {
    const RlAnalysis *analysis = survey->analysis;
    RlUpEvidence evidence = *rl_up_evidence(survey, tlas);
    RlViewCamera camera = {.fov = fit->orthographic ? RL_DEFAULT_FOV : 2 * atanf(fit->half_height),
                           .orthographic = fit->orthographic};
    float distance = fit->orthographic ? fit->half_height / tanf(camera.fov / 2)
                                       : 1 + rl_largest_coordinate(fit->eye.raw);
    rl_vec3_store(fit->eye, camera.eye);
    rl_vec3_store(rl_vec3_along(fit->eye, fit->forward, distance), camera.target);
    rl_vec3_store(fit->top, camera.up);
    if (tlas != RL_NONE)
        rl_up_evidence_add_eye(&evidence, analysis, tlas, fit->eye.raw);

    /* Rows from the top down in a right-handed world are the rule, except under DirectX. */
    bool usual = fit->has_rows && !rl_capture_is_directx(rl_analysis_capture(analysis)) &&
                 glms_vec3_dot(glms_vec3_cross(fit->forward, fit->top), fit->right) > 0;
    rl_camera_find_up_axis(&camera, fit->precision, !usual, &evidence);
    camera.mirrored =
        fit->has_rows &&
        glms_vec3_dot(glms_vec3_cross(fit->forward, rl_vec3(camera.up)), fit->right) < 0;
    return camera;
}

/* Tries each kind of ray, the launches' first ones first. Rare kinds are passed over. */
static void estimate(RlUpSurvey *survey, const RlDispatch *dispatch, RlVector *samples,
                     RlDispatchCamera *out) {
    RlSampledRay *rays = samples->items;
    if (samples->count)
        qsort(rays, samples->count, sizeof *rays, order_by_kind_and_launch);
    for (size_t first = 0, end = 0, tried = 0; end < samples->count && tried < KINDS_TRIED;
         first = end) {
        while (end < samples->count && order_by_kind(&rays[first], &rays[end]) == 0)
            end++;
        size_t count = end - first;
        if (count < samples->count / 50)
            continue;
        tried++;
        RlCameraFit fit;
        if (!rl_camera_fit(rays + first, &count, dispatch->width, dispatch->height, &fit) ||
            start_on_surfaces(survey->analysis, rays + first, count, &fit))
            continue;
        RlViewCamera camera = camera_of_fit(survey, &fit, rays[first].tlas);
        if (rl_camera_is_valid(&camera)) {
            *out = (RlDispatchCamera){RL_VIEW_FROM_RAYS, camera, rays[first].tlas,
                                      (uint8_t)rays[first].ray.mask};
            return;
        }
    }
}

/* Judged by a ray near its middle. */
static uint32_t tlas_of_dispatch(const RlDispatch *dispatch, RlJob *job) {
    if (rl_dispatch_launches(dispatch) == 0)
        return RL_NONE;
    uint32_t launch = dispatch->width / 2 + dispatch->height / 2 * dispatch->width;
    g_autoptr(RlRayBlock) block = rl_dispatch_read_launch(dispatch, launch, job, NULL);
    return block && block->ray_count ? block->rays[0].tlas : RL_NONE;
}

/* An `up` along an axis is the world's own, however steeply the camera looks. */
static void read_stored(RlUpSurvey *survey, const RlDispatch *dispatch, RlDispatchCamera *out,
                        RlJob *job) {
    const RlCamera *stored = &dispatch->camera;
    RlViewCamera camera = {.fov = stored->vertical_fov};
    memcpy(camera.eye, stored->eye, sizeof camera.eye);
    memcpy(camera.target, stored->target, sizeof camera.target);
    memcpy(camera.up, stored->up, sizeof camera.up);
    if (!rl_camera_is_valid(&camera))
        return;
    uint32_t tlas = tlas_of_dispatch(dispatch, job);
    vec3s up = rl_vec3_unit(rl_vec3(stored->up));
    unsigned axis = 0;
    while (axis < 3 && fabsf(up.raw[axis]) < 1)
        axis++;
    if (axis < 3)
        camera.up_axis = (RlUpAxis)(up.raw[axis] < 0 ? axis + 3 : axis);
    else
        rl_camera_find_up_axis(&camera, 0, false, rl_up_evidence(survey, tlas));
    *out = (RlDispatchCamera){RL_VIEW_FROM_CAMERA, camera, tlas, 0xFF};
}

bool rl_dispatch_camera(RlUpSurvey *survey, const RlDispatch *dispatch, RlDispatchCamera *out,
                        RlJob *job, GError **error) {
    *out = (RlDispatchCamera){.source = RL_VIEW_FROM_GEOMETRY, .tlas = RL_NONE};
    read_stored(survey, dispatch, out, job);
    for (uint32_t z = 0;
         out->source == RL_VIEW_FROM_GEOMETRY && z < MIN(dispatch->depth, SLICES_TRIED); z++) {
        g_auto(RlVector) samples = RL_VECTOR(RlSampledRay, "a dispatch's camera");
        if (!rl_dispatch_sample_rays(dispatch, z, &samples, job, error))
            return false;
        estimate(survey, dispatch, &samples, out);
    }
    return rl_job_check(job, error);
}

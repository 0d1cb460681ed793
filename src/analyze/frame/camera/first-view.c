#include "analyze/frame/camera/first-view.h"

#include "analyze/frame/tlas-usage.h"

enum { PROBES_ACROSS = 16 };

static RlTraceResult trace(const RlAnalysis *analysis, RlTarget target, const RlRay *ray) {
    RlTraceResult result;
    rl_trace_rays(rl_analysis_tracer(analysis), target, ray, 1, NULL, &result);
    return result;
}

/* Moves the target along the line of sight to a useful pivot. */
static void settle_pivot(RlFirstView *view, const RlAnalysis *analysis, RlTarget target,
                         const RlBox *bounds) {
    RlViewCamera *camera = &view->camera;
    RlProjection projection = rl_projection(camera, NULL, 2, 2);
    RlRay ray = rl_projection_ray(&projection, 1, 1);
    ray.mask &= ~(uint32_t)view->in_the_way;
    /* From outside, turn about the scene's middle; from within, about what is ahead. */
    float center[3];
    rl_box_center(bounds, center);
    RlTraceResult ahead = trace(analysis, target, &ray);
    float depth = rl_projection_depth(&projection, center);
    RlHit entry;
    bool inside = rl_intersect_box(&ray, bounds, &entry) && entry.t <= fmaxf(depth / 10, 0);
    if (ahead.found && (inside || depth < ahead.hit.t / 2))
        depth = ahead.hit.t;
    /* Nearer than this, floats no longer hold the direction of view. */
    if (depth > 1e-4F * rl_largest_coordinate(camera->eye))
        rl_camera_set_distance(camera, depth);
}

/* The share of the picture in which an instance with none of `mask` is the nearest thing. */
static float share_covered(const RlAnalysis *analysis, RlTarget target, const RlViewCamera *camera,
                           uint8_t mask) {
    const RlTlas *tlas = rl_analysis_capture(analysis)->tlases[target.index];
    RlProjection projection = rl_projection(camera, NULL, PROBES_ACROSS, PROBES_ACROSS);
    float covered = 0;
    for (int y = 0; y < PROBES_ACROSS; y++)
        for (int x = 0; x < PROBES_ACROSS; x++) {
            RlRay ray = rl_projection_ray(&projection, (float)x + 0.5F, (float)y + 0.5F);
            RlTraceResult result = trace(analysis, target, &ray);
            covered += result.found && !(tlas->instances[result.hit.instance].mask & mask) ? 1 : 0;
        }
    return covered / (PROBES_ACROSS * PROBES_ACROSS);
}

void rl_first_view_set_up_axis(RlFirstView *view, RlUpAxis up_axis, const RlBox *bounds,
                               float aspect) {
    bool mirrored = view->camera.mirrored;
    if (view->source == RL_VIEW_FROM_GEOMETRY)
        view->camera = rl_camera_for_box(bounds, up_axis, aspect);
    else if (up_axis != view->camera.up_axis)
        rl_camera_set_up_axis(&view->camera, up_axis);
    view->camera.mirrored = mirrored;
}

RlFirstView rl_view_through(const RlDispatchCamera *own, const RlAnalysis *analysis,
                            RlTarget target, const RlBox *bounds) {
    RlFirstView view = {own->source, own->camera};
    if (rl_box_is_empty(bounds))
        return view;
    if (own->mask != 0xFF && share_covered(analysis, target, &own->camera, own->mask) > 0.25F)
        view.in_the_way = (uint8_t)~own->mask;
    if (!view.camera.orthographic)
        settle_pivot(&view, analysis, target, bounds);
    return view;
}

RlFirstView rl_first_view(const RlAnalysis *analysis, const RlFrameCameras *cameras,
                          RlTarget target, const RlBox *bounds, float aspect) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    const RlDispatchCamera *own =
        target.is_blas ? NULL : rl_frame_camera(cameras, capture, target.index);
    RlFirstView view = {RL_VIEW_FROM_GEOMETRY, .camera.mirrored = cameras->mirrored};
    /* Another TLAS of the same world, such as the last frame's, is best seen the same way. */
    if (!own || (capture->tlas_count > 1 && own->tlas != target.index &&
                 share_covered(analysis, target, &own->camera, 0) == 0)) {
        rl_first_view_set_up_axis(&view, cameras->up_axis, bounds, aspect);
        return view;
    }
    return rl_view_through(own, analysis, target, bounds);
}

bool rl_main_view(RlAnalysis *analysis, RlFirstView *view, RlJob *job, GError **error) {
    RlTarget target = {0};
    const RlFrameCameras *cameras = rl_frame_cameras(analysis, job, error);
    if (!cameras || !rl_main_tlas(analysis, &target.index, job, error))
        return false;
    const RlCapture *capture = rl_analysis_capture(analysis);
    RlBox bounds =
        target.index == RL_NONE ? RL_BOX_EMPTY : rl_capture_structure(capture, target)->bounds;
    *view = rl_first_view(analysis, cameras, target, &bounds, RL_DEFAULT_ASPECT);
    return true;
}

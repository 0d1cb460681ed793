#include "analyze/compare/yard.h"

#include "present/export/export.h"

RlCapture *yard_new(Yard yard) {
    static const float upright[][3] = {{0, 1, 0}}, diagonal[][3] = {{1, 1, 1}};
    SceneBuilder stage = builder_new();
    GArray *floor = mesh_new();
    mesh_add_cube(floor, 0, -20, 0, 24);
    builder_put(&stage, mesh_finish(floor))->base.name = g_strdup("Floor");
    builder_put(&stage, scatter_blas(1, 30, 7, 1))->base.name = g_strdup("Crates");
    builder_put(&stage, beams_blas(150, yard.worse ? diagonal : upright, 1))->base.name =
        g_strdup(yard.fence_name ? yard.fence_name : "Fence");
    RlCapture *capture = builder_finish(&stage);
    if (!yard.no_rays)
        add_camera_rays(capture, yard.side ? yard.side : 48, 0, NULL);
    if (yard.marker) {
        g_strfreev(capture->dispatches[0].markers);
        capture->dispatches[0].markers = g_strdupv((char *[]){(char *)yard.marker, NULL});
    }
    return capture;
}

char *save_capture(RlCapture *capture, const char *name) {
    g_autoptr(RlAnalysis) analysis = analyse(capture);
    g_autoptr(GError) error = NULL;
    char *path = rl_test_path(name);
    g_autoptr(GPtrArray) notes = rl_export_capture(analysis, path, 0, NULL, &error);
    g_assert_no_error(error);
    g_assert_nonnull(notes);
    return path;
}

RlComparison *compare(RlCapture *before, RlCapture *after) {
    g_autoptr(RlAnalysis) old = analyse(before);
    g_autoptr(RlAnalysis) new = analyse(after);
    g_autoptr(GError) error = NULL;
    RlComparison *comparison = rl_comparison_new(old, new, NULL, &error);
    g_assert_no_error(error);
    return comparison;
}

RlRayRecord *rays_down(uint32_t count, float from, float step) {
    RlRayRecord *rays = g_new0(RlRayRecord, count);
    for (uint32_t i = 0; i < count; i++)
        rays[i] = (RlRayRecord){rl_test_ray_down(from + step * (float)i, 0.25F), i};
    return rays;
}

void add_rays_down(RlCapture *capture, const char *marker, uint32_t count, float from, float step) {
    g_autofree RlRayRecord *rays = rays_down(count, from, step);
    rl_test_add_dispatch(capture, marker, count, 1, rays, count);
}

RlCapture *measured_capture(const uint32_t *loops, uint32_t count, uint32_t rays_per_launch) {
    SceneBuilder stage = builder_new();
    builder_put(&stage, rl_test_square());
    RlCapture *capture = builder_finish(&stage);
    g_autofree RlRayRecord *rays = rays_down(count, 0.5F, 0);
    for (uint32_t i = 0; i < count; i++) {
        rays[i].launch = i / rays_per_launch;
        rays[i].has = loops ? RL_HAS_COUNTERS : 0;
        rays[i].loop_count = loops ? loops[i] : 0;
    }
    rl_test_add_dispatch(capture, "Frame/Sun/Shadows", count / rays_per_launch, 1, rays, count);
    return capture;
}

RlCapture *endless_capture(void) {
    enum { STACKED = 1024 };
    g_autofree float *vertices = g_new0(float, (size_t)9 * STACKED);
    for (size_t i = 0; i < STACKED; i++)
        vertices[9 * i + 3] = vertices[9 * i + 7] = 1;
    SceneBuilder stage = builder_new();
    builder_add(&stage, rl_test_blas(vertices, STACKED));
    for (size_t i = 0; i < STACKED; i++)
        builder_place(&stage, 0, 0, 0, 0);
    return builder_finish(&stage);
}

void forget_contents(RlCapture *capture, uint32_t blas) {
    RlBlas *unknown = rl_blas_new();
    unknown->base.name = g_strdup(capture->blases[blas]->base.name);
    unknown->base.build = capture->blases[blas]->base.build;
    unknown->base.build.unknown_contents = true;
    rl_blas_unref(capture->blases[blas]);
    capture->blases[blas] = unknown;
}

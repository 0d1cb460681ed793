#include "support/scenes.h"

static RlBlas *blas_of(RlGeometryKind kind, RlGeometry geometry) {
    RlBlas *blas = rl_blas_new();
    blas->kind = kind;
    blas->geometry_count = 1;
    blas->geometries = g_memdup2(&geometry, sizeof geometry);
    rl_blas_measure(blas);
    return blas;
}

RlBlas *rl_test_blas(const float *vertices, uint32_t triangles) {
    return blas_of(RL_TRIANGLES,
                   (RlGeometry){.flags = RL_GEOMETRY_OPAQUE,
                                .primitive_count = triangles,
                                .vertex_count = triangles * 3,
                                .vertices = g_memdup2(vertices, sizeof(float) * 9 * triangles)});
}

RlBlas *rl_test_square(void) {
    static const float vertices[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    return rl_test_blas(vertices, 2);
}

RlBlas *rl_test_procedural_blas(const RlBox *boxes, uint32_t count) {
    return blas_of(RL_BOXES, (RlGeometry){.flags = RL_GEOMETRY_OPAQUE,
                                          .primitive_count = count,
                                          .boxes = g_memdup2(boxes, sizeof *boxes * count)});
}

RlInstance rl_test_instance(uint32_t blas, float x, float y, float z) {
    return (RlInstance){
        .transform = {1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z}, .blas = blas, .mask = 0xFF};
}

RlCapture *rl_test_capture(RlBlas **blases, uint32_t blas_count, const RlInstance *instances,
                           uint32_t instance_count) {
    RlCapture *capture = rl_capture_new(blas_count, 1, 0, NULL);
    for (uint32_t i = 0; i < blas_count; i++) {
        capture->blases[i] = blases[i];
        blases[i]->base.build.address = UINT64_C(0x100000) * (i + 2);
    }
    RlTlas *tlas = capture->tlases[0] = rl_tlas_new();
    tlas->base.build.address = 0x100000;
    tlas->instance_count = instance_count;
    tlas->instances = g_new0(RlInstance, instance_count + 1);
    for (uint32_t i = 0; i < instance_count; i++) {
        tlas->instances[i] = instances[i];
        if (instances[i].blas < blas_count)
            tlas->instances[i].blas_address = blases[instances[i].blas]->base.build.address;
    }
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    return capture;
}

void rl_test_add_dispatch(RlCapture *capture, const char *marker, uint32_t width, uint32_t height,
                          const RlRayRecord *rays, size_t count) {
    capture->dispatches = g_renew(RlDispatch, capture->dispatches, capture->dispatch_count + 1);
    capture->dispatches[capture->dispatch_count++] =
        (RlDispatch){.api = g_strdup("vkCmdTraceRaysKHR"),
                     .markers = g_strsplit(marker, "/", -1),
                     .width = width,
                     .height = height,
                     .depth = 1,
                     .source = rl_ray_source_new_from_rays(rays, count, NULL, NULL)};
}

RlRay rl_test_ray_down(float x, float y) {
    return (RlRay){.origin = {x, y, 10}, .direction = {0, 0, -1}, .t_max = 100, .mask = 0xFF};
}

#include "gui/sample.h"

#include "load/formats/rlcap/save.h"
#include "support/files.h"
#include "support/scenes.h"

static void add_shadows(RlCapture *capture) {
    RlRayRecord rays[4];
    for (uint32_t i = 0; i < 4; i++)
        rays[i] = (RlRayRecord){rl_test_ray_down(i < 3 ? 0.25F : -5, 0.25F), .launch = i};
    RlShaderCounts calls = {
        {[RL_SHADER_RAYGEN] = 4, [RL_SHADER_CLOSEST_HIT] = 3, [RL_SHADER_MISS] = 1},
        .known = 1 << RL_SHADER_RAYGEN | 1 << RL_SHADER_CLOSEST_HIT | 1 << RL_SHADER_MISS};
    rl_test_add_dispatch(capture, "Frame/Shadows", 2, 2, rays, 4);
    RlDispatch *dispatch = &capture->dispatches[0];
    rl_ray_source_unref(dispatch->source);
    dispatch->source = rl_ray_source_new_from_rays(rays, 4, &calls, NULL);
    dispatch->gpu_time_ns = 2250000;
}

RlCapture *rl_sample_capture(void) {
    static const float pickets[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 2, 0,
                                    0, 1, 1, 0, 2, 0, 0, 3, 0, 0, 2, 1, 0};
    static const char *const names[] = {"Floor", "Fence", "Spare"};
    RlBlas *blases[] = {rl_test_square(), rl_test_blas(pickets, 3), rl_test_blas(pickets, 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(blases); i++)
        blases[i]->base.name = g_strdup(names[i]);
    RlInstance instances[] = {
        rl_test_instance(0, 0, 0, 0),       rl_test_instance(1, 2, 0, 0),
        rl_test_instance(1, 2, 2, 0),       rl_test_instance(1, 2, 4, 0),
        rl_test_instance(RL_NONE, 0, 0, 0), rl_test_instance(RL_NONE, 0, 0, 0)};
    instances[3].mask = 0;
    instances[4].blas_address = 0xDEAD00;
    const uint32_t custom_indices[] = {30, 10, 50, 20, 40, 60};
    for (size_t i = 0; i < G_N_ELEMENTS(instances); i++)
        instances[i].custom_index = custom_indices[i];
    RlCapture *capture = rl_test_capture(blases, 3, instances, G_N_ELEMENTS(instances));
    RlStructure *tlas = &capture->tlases[0]->base;
    tlas->name = g_strdup("Yard");
    tlas->build.in_frame = true;
    tlas->build.gpu_time_ns = 1500000;
    rl_capture_set_system(capture, &(RlSystemInfo){.gpu_name = "Paper GPU"});
    rl_capture_add_experiment(capture,
                              &(RlExperiment){NULL, "Wave size", "32", "Launches in each wave."});
    add_shadows(capture);
    return capture;
}

char *rl_sample_save(RlCapture *capture, const char *name) {
    char *path = rl_test_path(name);
    g_autoptr(GError) error = NULL;
    rl_rlcap_save(capture, path, NULL, &error);
    g_assert_no_error(error);
    rl_capture_unref(capture);
    return path;
}

RlCapture *rl_sample_crowd(uint32_t tlases, uint32_t blases, uint32_t instances) {
    g_assert(blases > 0);
    RlCapture *capture = rl_capture_new(blases, tlases, 0, NULL);
    for (uint32_t i = 0; i < blases; i++) {
        capture->blases[i] = rl_test_square();
        capture->blases[i]->base.build.address = UINT64_C(0x10000000) + UINT64_C(0x1000) * i;
    }
    uint32_t side = (uint32_t)ceil(sqrt(instances));
    for (uint32_t t = 0; t < tlases; t++) {
        RlTlas *tlas = capture->tlases[t] = rl_tlas_new();
        tlas->base.build.address = UINT64_C(0x1000) * (t + 1);
        tlas->instance_count = instances;
        tlas->instances = g_new(RlInstance, instances);
        for (uint32_t i = 0; i < instances; i++) {
            uint32_t column = i % side, row = i / side;
            RlInstance *instance = &tlas->instances[i];
            *instance = rl_test_instance(i % blases, (float)column, (float)row, 0);
            instance->blas_address = capture->blases[instance->blas]->base.build.address;
            instance->custom_index = i * 2654435761U >> 8; /* In no order. */
        }
    }
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    return capture;
}

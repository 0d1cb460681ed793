#include "support/game.h"

#include "support/scenes.h"

enum { LEVEL, OLD_FLAG, FLAG, CRATE, BLASES };

static RlBlas *make_blas(const char *name, uint64_t size, uint64_t address, uint64_t sequence) {
    RlBlas *blas = rl_test_square();
    blas->base.name = g_strdup(name);
    blas->base.build = (RlBuildInfo){.address = address, .size = size, .sequence = sequence};
    return blas;
}

static RlTlas *make_tlas(const RlCapture *capture, const uint32_t *blases, uint32_t count,
                         uint64_t sequence) {
    RlTlas *tlas = rl_tlas_new();
    tlas->base.build = (RlBuildInfo){.size = 10, .sequence = sequence};
    tlas->instance_count = count;
    tlas->instances = g_new(RlInstance, count);
    for (uint32_t i = 0; i < count; i++) {
        tlas->instances[i] = rl_test_instance(blases[i], 2 * (float)i, 0, 0);
        tlas->instances[i].blas_address = capture->blases[blases[i]]->base.build.address;
    }
    return tlas;
}

static void add_dispatch(RlCapture *capture) {
    const RlRayRecord rays[] = {
        {rl_test_ray_down(0.2F, 0.2F), 0, 2}, {rl_test_ray_down(2.2F, 0.2F), 1, 2},
        {rl_test_ray_down(-9, 0), 2, 1},      {rl_test_ray_down(-9, 1), 3, 1},
        {rl_test_ray_down(-9, 2), 4, 1},
    };
    rl_test_add_dispatch(capture, "Light", 8, 1, rays, G_N_ELEMENTS(rays));
    RlDispatch *dispatch = capture->dispatches;
    g_free(dispatch->api);
    dispatch->api = g_strdup("vkCmdDispatch");
    dispatch->groups[0] = dispatch->groups[1] = dispatch->groups[2] = 1;
    dispatch->sequence = 9;
    dispatch->gpu_time_ns = 2000000;
}

RlCapture *rl_test_game(void) {
    RlCapture *capture = rl_capture_new(BLASES, 3, 0, NULL);
    RlBlas **blases = capture->blases;
    blases[LEVEL] = make_blas("Level", 1000, 0x10000, 1);
    blases[OLD_FLAG] = make_blas("Flag", 100, 0x20000, 2);
    blases[FLAG] = make_blas("Flag", 100, 0x20000, 6);
    blases[FLAG]->base.build.has_predecessor = true;
    blases[FLAG]->base.build.predecessor = OLD_FLAG;
    blases[CRATE] = make_blas("Crate", 500, 0x30000, 3);
    blases[CRATE]->base.lifetime = (RlLifetime){
        .known = true, .end = RL_END_DESTROYED, .end_sequence = 4, .frames_since_end = 3};
    capture->tlases[0] = make_tlas(capture, (uint32_t[]){LEVEL, LEVEL, OLD_FLAG}, 3, 5);
    capture->tlases[1] = make_tlas(capture, (uint32_t[]){FLAG}, 1, 7);
    capture->tlases[2] = make_tlas(capture, (uint32_t[]){LEVEL, FLAG}, 2, 8);
    add_dispatch(capture);
    rl_capture_set_system(capture, &(RlSystemInfo){.software = true});
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    return capture;
}

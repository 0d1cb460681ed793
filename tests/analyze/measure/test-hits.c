/* The driver is the independent answer: on what `measure` builds, it must find our hits. */
#include "analyze/measure/rig.h"
#include "base/random.h"

enum { LAYERS = 6 };

static void expect_all_agree(const RlMeasurement *measurement, uint64_t rays, uint64_t left_out) {
    RlTraversalTime all = rl_traversal_time(measurement, RL_NONE);
    g_assert_cmpuint(all.rays, ==, rays);
    g_assert_cmpuint(all.left_out, ==, left_out);
    g_assert_cmpuint(all.disagreements, ==, 0);
    g_assert_cmpuint(all.time.time_ns, >, 0);
    g_assert_cmpuint(all.harness_ns, >, 0);
}

static void expect_note(const RlMeasurement *measurement, const char *part) {
    if (!rl_test_any_contains(measurement->notes, part))
        g_error("no note has \"%s\"", part);
}

/* Squares and boxes in turn, one above another, with every kind of flag. */
static RlCapture *stack_new(void) {
    RlBlas *blases[] = {rl_test_square(), rl_test_square(),
                        rl_test_procedural_blas(&(RlBox){{0.1F, 0.1F, 0}, {0.7F, 0.9F, 0.5F}}, 1)};
    blases[1]->geometries[0].flags = 0;
    static const uint8_t flags[LAYERS] = {RL_INSTANCE_FLIP_FACING, RL_INSTANCE_FORCE_OPAQUE,
                                          RL_INSTANCE_FORCE_NO_OPAQUE, RL_INSTANCE_CULL_DISABLE};
    RlInstance instances[LAYERS];
    for (uint32_t i = 0; i < LAYERS; i++) {
        instances[i] = rl_test_instance(i % 3, 0, 0, (float)i);
        instances[i].flags = flags[i];
        instances[i].mask = (uint8_t)(1 << i | 0x80);
    }
    return rl_test_capture(blases, G_N_ELEMENTS(blases), instances, LAYERS);
}

static RlRayRecord random_ray(RlRandom *random, RlVerdict verdicts[LAYERS]) {
    static const uint32_t opacity[] = {
        0, 0, RL_RAY_OPAQUE, RL_RAY_NO_OPAQUE, RL_RAY_CULL_OPAQUE, RL_RAY_CULL_NO_OPAQUE};
    static const uint32_t culling[] = {0,
                                       0,
                                       RL_RAY_CULL_BACK_FACING,
                                       RL_RAY_CULL_FRONT_FACING,
                                       RL_RAY_SKIP_TRIANGLES,
                                       RL_RAY_SKIP_BOXES};
    RlRayRecord record = {rl_test_ray_down(rl_random_float(random), rl_random_float(random)),
                          .result = rl_random_below(random, 4), .verdicts = verdicts};
    record.ray.flags = opacity[rl_random_below(random, 6)] | culling[rl_random_below(random, 6)];
    record.ray.flags |= rl_random_below(random, 4) ? 0 : rl_random_below(random, 4) << 2;
    record.ray.mask = rl_random_below(random, 256);
    record.ray.t_max = rl_random_below(random, 2) ? INFINITY : rl_random_range(random, 4, 11);
    record.instance = rl_random_below(random, LAYERS);
    record.primitive = record.instance % 3 == 2 ? 0 : rl_random_below(random, 2);
    record.t = 9.75F - (float)record.instance;
    for (; record.verdict_count < LAYERS; record.verdict_count++)
        verdicts[record.verdict_count] =
            (RlVerdict){rl_random_below(random, LAYERS), 0, rl_random_below(random, 2),
                        !rl_random_below(random, 4)};
    return record;
}

/* Some launches have no ray, and some more than an intersection shader can tell apart by turn. */
static uint32_t add_random_rays(RlCapture *capture, uint32_t width, uint32_t height,
                                uint32_t depth) {
    enum { MOST = 40 };
    RlRandom random = rl_random_seed(width);
    size_t launches = (size_t)width * height * depth;
    g_autofree RlRayRecord *rays = g_new(RlRayRecord, launches * MOST);
    g_autofree RlVerdict *verdicts = g_new(RlVerdict, launches * MOST * LAYERS);
    uint32_t count = 0;
    for (uint32_t launch = 0; launch < launches; launch++)
        for (uint32_t n = launch % 50 == 7 ? MOST : launch % 3; n > 0; n--, count++) {
            rays[count] = random_ray(&random, verdicts + (size_t)count * LAYERS);
            rays[count].launch = launch;
        }
    rl_test_add_dispatch(capture, "Random", width, height, rays, count);
    capture->dispatches[capture->dispatch_count - 1].depth = depth;
    return count;
}

static void test_flags_and_verdicts(void) {
    g_autoptr(RlCapture) capture = stack_new();
    uint32_t rays = add_random_rays(capture, 100, 60, 1);
    g_autoptr(RlMeasurement) measurement = rig_measure(capture, RIG_ONE_ROUND);
    expect_all_agree(measurement, rays, 0);
}

static void test_pieces_lose_no_ray(void) {
    g_autoptr(RlCapture) capture = stack_new();
    uint32_t rays = add_random_rays(capture, 90, 50, 1) + add_random_rays(capture, 5000, 1, 1) +
                    add_random_rays(capture, 7, 9, 30) + add_random_rays(capture, 700, 2, 2);
    RlMeasureOptions options = RIG_ONE_ROUND;
    options.piece_rays = 500;
    options.heat_maps = true;
    g_autoptr(RlMeasurement) measurement = rig_measure(capture, options);
    expect_all_agree(measurement, rays, 0);
    if (!rl_driver_has("VK_KHR_shader_clock"))
        return;
    /* Every piece has put its ticks in its own place. */
    for (uint32_t d = 0; d < capture->dispatch_count; d++)
        for (uint32_t i = 7; i < rl_dispatch_launches(&capture->dispatches[d]); i += 50)
            g_assert_cmpuint(measurement->dispatches[d].ticks[i], >, 0);
}

static RlBlas *square_with_bad_indices(void) {
    RlBlas *blas = rl_test_square();
    RlGeometry *geometry = blas->geometries;
    geometry->primitive_count = 4;
    geometry->indices = g_memdup2((uint32_t[]){0, 1, 6, UINT32_MAX, 0, 1, 0, 1, 2, 3, 4, 5}, 48);
    geometry->vertices[4 * 3 + 1] = INFINITY;
    rl_blas_measure(blas);
    return blas;
}

static void test_bad_structures(void) {
    RlBlas *blases[] = {rl_test_square(), square_with_bad_indices(), rl_test_blas(NULL, 0),
                        rl_test_procedural_blas((RlBox[]){{{1, 1, 1}, {0, 0, 0}},
                                                          {{0, NAN, 0}, {1, 1, 1}},
                                                          {{0, 0, 0}, {0.2F, 1, 0.5F}}},
                                                3)};
    blases[0]->base.build.flags = UINT32_MAX;
    blases[0]->geometries[0].flags = UINT32_MAX;
    RlInstance instances[9];
    for (uint32_t i = 0; i < G_N_ELEMENTS(instances); i++)
        instances[i] = rl_test_instance(i < 4 ? i : 0, 0, 0, (float)i);
    instances[0].flags = 0xFF;
    instances[4].blas = instances[5].blas = RL_NONE;
    instances[5].blas_address = 0xDEAD00;
    instances[6].transform[10] = 0;
    instances[7].transform[3] = NAN;
    instances[8].mask = 0;
    g_autoptr(RlCapture) capture = rl_test_capture(blases, 4, instances, G_N_ELEMENTS(instances));
    rig_add_grid(capture, "Grid", 16);
    g_autoptr(RlMeasurement) measurement = rig_measure(capture, RIG_ONE_ROUND);
    expect_all_agree(measurement, 256, 0);
    expect_note(measurement, "out of range: 2 triangles");
    expect_note(measurement, "no inverse: 3 instances");
    expect_note(measurement, "PREFER_FAST_BUILD was dropped from 1 structure");
}

static void test_invalid_rays(void) {
    g_autoptr(RlCapture) capture = stack_new();
    RlRayRecord rays[12];
    for (uint32_t i = 0; i < G_N_ELEMENTS(rays); i++)
        rays[i] = (RlRayRecord){rl_test_ray_down(0.2F, 0.3F), i / 2};
    rays[0].ray.origin[0] = NAN;
    rays[1].ray.direction[1] = INFINITY;
    rays[2].ray.direction[2] = 0;
    rays[3].ray.t_min = -1;
    rays[4].ray.t_min = 200;
    rays[5].ray.t_max = NAN;
    rays[6].ray.flags = RL_RAY_OPAQUE | RL_RAY_CULL_OPAQUE;
    rays[7].ray.flags = RL_RAY_SKIP_TRIANGLES | RL_RAY_SKIP_BOXES;
    rays[8].tlas = rays[9].tlas = RL_NONE;
    rays[9].has = RL_HAS_NULL_TLAS;
    rays[10].ray.flags = 0xFFFF0000;
    rl_test_add_dispatch(capture, "Bad", 3, 2, rays, G_N_ELEMENTS(rays));
    rl_test_add_dispatch(capture, "Only bad", 3, 2, rays, 2);
    g_autoptr(RlMeasurement) measurement = rig_measure(capture, RIG_ONE_ROUND);
    expect_all_agree(measurement, 3, 11);
    g_assert_null(measurement->dispatches[1].times_ns);
    expect_note(measurement, "Vulkan forbids: 10 rays");
    expect_note(measurement, "not in the capture: 1 ray");
}

static RlBlas *moved_square(float x, uint32_t flags) {
    RlBlas *blas = rl_test_square();
    RlGeometry *geometry = blas->geometries;
    geometry->built_from = g_memdup2(geometry->vertices, 18 * sizeof(float));
    for (int i = 0; i < 18; i += 3)
        geometry->built_from[i] += x;
    blas->base.build = (RlBuildInfo){.flags = flags, .is_update = true, .updates = 1};
    return blas;
}

/* Each mask sees one of them, so a square that stayed where it was built would be missed. */
static void test_updates_and_compaction(void) {
    RlBlas *blases[] = {moved_square(5, RL_BUILD_ALLOW_UPDATE), moved_square(5, 0),
                        moved_square(NAN, RL_BUILD_ALLOW_UPDATE), rl_test_square()};
    blases[3]->base.build.compacted = true;
    RlInstance instances[4];
    RlRayRecord rays[4];
    for (uint32_t i = 0; i < 4; i++) {
        instances[i] = rl_test_instance(i, 0, 0, 0);
        rays[i] = (RlRayRecord){rl_test_ray_down(0.2F, 0.3F), i};
        rays[i].ray.mask = instances[i].mask = (uint8_t)(1 << i);
    }
    g_autoptr(RlCapture) capture = rl_test_capture(blases, 4, instances, 4);
    capture->tlases[0]->base.build =
        (RlBuildInfo){.flags = RL_BUILD_ALLOW_UPDATE, .is_update = true};
    rl_test_add_dispatch(capture, "Masks", 4, 1, rays, 4);
    g_autoptr(RlMeasurement) measurement = rig_measure(capture, RIG_ONE_ROUND);
    expect_all_agree(measurement, 4, 0);
    expect_note(measurement, "an update that Vulkan forbids: 2 BLASes");
    expect_note(measurement, "1 updated TLAS");
    const RlBuildTimes *builds = measurement->builds.items;
    g_assert_cmpuint(measurement->builds.count, ==, 5);
    for (uint32_t i = 0; i < 5; i++) {
        g_assert_true(builds[i].build_ns > 0 && builds[i].size > 0);
        g_assert_cmpint(builds[i].update_ns > 0, ==, i == 0 || i == 4);
        g_assert_cmpint(builds[i].compacted, ==, i == 3);
        g_assert_cmpint(builds[i].compacted_size > 0, ==, i == 3);
    }
}

/* NULL if the test is skipped for lack of the file. */
static RlMeasurement *measure_shared(const char *name) {
    g_autofree char *path = rl_test_shared_path(name);
    if (!path)
        return NULL;
    g_autoptr(RlCapture) capture = rl_capture_load(path, RL_LOAD_FULL, NULL, NULL);
    return rig_measure(capture, RIG_ONE_ROUND);
}

/* Its rays start on their surfaces, so a driver's rounding must show. */
static void test_differing_hits_are_counted(void) {
    g_autoptr(RlMeasurement) measurement = measure_shared("captures/chameleonrt-tokyo.rlcap");
    if (!measurement)
        return;
    RlTraversalTime all = rl_traversal_time(measurement, RL_NONE);
    g_assert_cmpuint(all.disagreements, >, 0);
    g_assert_cmpuint(all.disagreements * (measurement->software ? 1000 : 500), <=, all.rays);
    expect_note(measurement, "started on a surface");
}

static void test_real_frames(void) {
    static const char *const names[] = {
        "captures/vkquake-125.rlcap", "captures/dxr-null-tlas.rlcap",
        "rra/fixtures/amd_full_frame.rra", "rra/fixtures/radv_ray_history.rra"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(RlMeasurement) measurement = measure_shared(names[i]);
        if (!measurement)
            return;
        RlTraversalTime all = rl_traversal_time(measurement, RL_NONE);
        g_assert_cmpuint(all.rays, >, 500);
        g_assert_cmpuint(all.disagreements * 1000, <=, all.rays);
    }
}

int main(int argc, char **argv) {
    rig_init(&argc, &argv);
    rl_layer_test_add("/measure/flags-and-verdicts", test_flags_and_verdicts);
    rl_layer_test_add("/measure/pieces-lose-no-ray", test_pieces_lose_no_ray);
    rl_layer_test_add("/measure/bad-structures", test_bad_structures);
    rl_layer_test_add("/measure/invalid-rays", test_invalid_rays);
    rl_layer_test_add("/measure/updates-and-compaction", test_updates_and_compaction);
    rl_layer_test_add("/measure/differing-hits-are-counted", test_differing_hits_are_counted);
    rl_layer_test_add("/measure/real-frames", test_real_frames);
    return g_test_run();
}

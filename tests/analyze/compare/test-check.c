/* The gate's verdicts. */
#include "analyze/compare/verdicts.h"

static void test_itself_passes(void) {
    RlCapture *opaque = YARD(.no_rays = true);
    opaque->blases[0]->base.build.unknown_contents = true;
    add_rays_down(opaque, "Some", 4, 0, 1);
    rl_test_add_dispatch(opaque, "None", 2, 2, NULL, 0);
    expect_check(check_of(rl_ref(opaque), opaque, NULL, 0), RL_OUTCOME_PASSED, "");
    expect_check(check_of(YARD(0), YARD(0), NULL, 0), RL_OUTCOME_PASSED, "");
    expect_check(check_of(YARD(.no_rays = true), YARD(.no_rays = true), NULL, 0), RL_OUTCOME_PASSED,
                 "");
}

static void test_worse_object_is_named(void) {
    expect_check(check_of(YARD(.worse = true), YARD(0), NULL, 20), RL_OUTCOME_FAILED,
                 "Camera: loop_count (BLAS 2: Fence); Camera: scene_loops_per_ray (BLAS 2: Fence)");
    expect_check(check_of(YARD(0), YARD(.worse = true), NULL, 20), RL_OUTCOME_PASSED, "");
}

static void test_nothing_hides_a_worse_scene(void) {
    expect_check(check_of(YARD(.worse = true, .side = 8), YARD(0), NULL, 20), RL_OUTCOME_FAILED,
                 "Camera: scene_loops_per_ray (BLAS 2: Fence)");
    expect_check(check_of(YARD(.worse = true, .marker = "New"), YARD(0), NULL, 20),
                 RL_OUTCOME_FAILED,
                 "New: loop_count (BLAS 2: Fence); New: scene_loops_per_ray (BLAS 2: Fence)");
    expect_check(check_of(YARD(.no_rays = true), YARD(0), NULL, 20), RL_OUTCOME_ERROR,
                 "loop_count");
}

/* From x = 100 every ray misses, which is cheap. */
static RlCapture *seen_from(float x, bool stores_camera) {
    RlCapture *capture = YARD(.no_rays = true);
    add_rays_down(capture, "View", 100, x, 0.05F);
    if (stores_camera)
        capture->dispatches[0].camera = (RlCamera){{x, 0, 10}, .up = {0, 1, 0}, .vertical_fov = 1};
    return capture;
}

static void test_rays_blame_no_object(void) {
    expect_check(check_of(seen_from(0, false), seen_from(100, false), NULL, 5), RL_OUTCOME_FAILED,
                 "View: loop_count");
    expect_check(check_of(seen_from(0, true), seen_from(100, true), NULL, 5), RL_OUTCOME_PASSED,
                 "");
}

static void test_allowed_regression_is_exact(void) {
    static const uint32_t before[] = {100}, at[] = {105}, past[] = {106};
    expect_check(check_of(measured_capture(at, 1, 1), measured_capture(before, 1, 1), NULL, 5),
                 RL_OUTCOME_PASSED, "");
    expect_check(check_of(measured_capture(past, 1, 1), measured_capture(before, 1, 1), NULL, 5),
                 RL_OUTCOME_FAILED, "Frame/Sun/Shadows: loop_count");
}

static void test_any_hit_regression(void) {
    RlCapture *after = YARD(.no_rays = true);
    after->blases[1]->geometries[0].flags = 0;
    add_camera_rays(after, 48, 0, NULL);
    expect_check(check_of(after, YARD(0), NULL, 5), RL_OUTCOME_FAILED,
                 "Camera: any_hit_calls (BLAS 1: Crates)");
}

static RlCapture *sized(uint64_t crates) {
    RlCapture *capture = YARD(.side = 4);
    capture->tlases[0]->base.build.size = capture->blases[0]->base.build.size = 1000;
    capture->blases[1]->base.build.size = crates;
    capture->blases[2]->base.build.size = 7000;
    return capture;
}

static void test_memory_and_instances(void) {
    expect_check(check_of(sized(1000), NULL, "{'memory': '10 kB', 'instances': 3}", 0),
                 RL_OUTCOME_PASSED, "");
    expect_check(check_of(sized(1001), NULL, "{'memory': '10 kB', 'instances': 2}", 0),
                 RL_OUTCOME_FAILED, "memory (BLAS 2: Fence); instances (BLAS 0: Floor)");
    expect_check(check_of(sized(1600), sized(1000), NULL, 5), RL_OUTCOME_FAILED,
                 "memory (BLAS 1: Crates)");
}

/* 200 rays, two for each launch, take step, 2 * step and so on. */
static RlCapture *ramp(uint32_t step) {
    uint32_t loops[200];
    for (uint32_t i = 0; i < 200; i++)
        loops[i] = (i * 7 % 200 + 1) * step;
    return measured_capture(loops, 200, 2);
}

static void test_mean_and_percentile_are_of_rays(void) {
    const char *both = "Frame/Sun/Shadows: mean_loops_per_ray (BLAS 0); "
                       "Frame/Sun/Shadows: p99_loops_per_ray (BLAS 0)";
    expect_check(
        check_of(ramp(1), NULL, "{'mean_loops_per_ray': 100.5, 'p99_loops_per_ray': 198}", 0),
        RL_OUTCOME_PASSED, "");
    expect_check(
        check_of(ramp(1), NULL, "{'mean_loops_per_ray': 100.4, 'p99_loops_per_ray': 197}", 0),
        RL_OUTCOME_FAILED, both);
    g_autoptr(RlCheck) vast = check_of(ramp(100), NULL, "{'p99_loops_per_ray': 1}", 0);
    g_assert_cmpfloat(((RlCheckResult *)vast->results->pdata[2])->value, ==, 19800);
}

static void test_marker_replaces_overall_limit(void) {
    expect_check(
        check_of(ramp(1), NULL,
                 "{'mean_loops_per_ray': 1, 'markers': {'Sun': {'mean_loops_per_ray': 101}}}", 0),
        RL_OUTCOME_PASSED, "");
    expect_check(check_of(ramp(1), NULL,
                          "{'markers': {'Frame': {'mean_loops_per_ray': 5},"
                          " 'Sun': {'mean_loops_per_ray': 101}}}",
                          0),
                 RL_OUTCOME_FAILED, "Frame/Sun/Shadows: mean_loops_per_ray (BLAS 0)");
}

static void test_a_marker_can_lift_a_limit(void) {
    RlCapture *lost = YARD(.no_rays = true);
    rl_test_add_dispatch(lost, "Lost", 1, 1,
                         &(RlRayRecord){rl_test_ray_down(0, 0), .tlas = RL_NONE}, 1);
    expect_check(
        check_of(lost, NULL,
                 "{'mean_loops_per_ray': 9, 'markers': {'Lost': {'mean_loops_per_ray': 'inf'}}}",
                 0),
        RL_OUTCOME_PASSED, "");
    expect_check(
        check_of(ramp(1), NULL,
                 "{'mean_loops_per_ray': 1, 'markers': {'Sun': {'mean_loops_per_ray': 'Inf'}}}", 0),
        RL_OUTCOME_PASSED, "");
}

static void test_unknown_is_never_a_pass(void) {
    expect_check(check_of(ramp(1), NULL, "{'markers': {'Shadow': {'p99_loops_per_ray': 999}}}", 0),
                 RL_OUTCOME_ERROR, "Shadow: markers");
    expect_check(check_of(YARD(.no_rays = true), NULL, "{'mean_loops_per_ray': 999}", 0),
                 RL_OUTCOME_ERROR, "mean_loops_per_ray");

    RlCapture *lost = YARD(.no_rays = true);
    RlRayRecord ray = {rl_test_ray_down(0, 0), .tlas = RL_NONE};
    rl_test_add_dispatch(lost, "Lost", 1, 1, &ray, 1);
    lost->blases[0]->base.build.unknown_contents = true;
    expect_check(check_of(lost, NULL, "{'memory': '1 GiB', 'mean_loops_per_ray': 999}", 0),
                 RL_OUTCOME_ERROR, "Lost: completeness; memory; Lost: mean_loops_per_ray");
}

static void test_errors_and_damage(void) {
    SceneBuilder stage = builder_new();
    builder_put(&stage, cube_blas(1));
    builder_place(&stage, RL_NONE, 0, 0, 0)->blas_address = 0xDEAD00;
    g_autoptr(RlCheck) missing = check_of(builder_finish(&stage), NULL, NULL, 0);
    g_assert_cmpint(missing->outcome, ==, RL_OUTCOME_FAILED);
    g_assert_cmpstr(((RlCheckResult *)missing->results->pdata[1])->metric, ==, "missing-blas");
    RlCapture *faulty = rl_analysis_capture(missing->analysis);
    g_autoptr(RlCheck) known = check_of(rl_ref(faulty), rl_ref(faulty), NULL, 0);
    g_assert_cmpint(known->outcome, ==, RL_OUTCOME_PASSED);
    rl_assert_contains((const char *)known->notes->pdata[0], "the baseline has too");
    g_autoptr(RlCheck) fresh = check_of(rl_ref(faulty), YARD(.no_rays = true), NULL, 0);
    g_assert_cmpint(((RlCheckResult *)fresh->results->pdata[1])->outcome, ==, RL_OUTCOME_FAILED);

    RlCapture *damaged = YARD(.no_rays = true);
    rl_capture_report_damage(damaged, "A dispatch was lost.");
    expect_check(check_of(rl_ref(damaged), NULL, "{'mean_loops_per_ray': 9}", 0), RL_OUTCOME_FAILED,
                 "damage; mean_loops_per_ray");
    expect_check(check_of(YARD(0), damaged, NULL, 5), RL_OUTCOME_ERROR, "baseline");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/check/itself-passes", test_itself_passes);
    g_test_add_func("/check/worse-object-is-named", test_worse_object_is_named);
    g_test_add_func("/check/nothing-hides-a-worse-scene", test_nothing_hides_a_worse_scene);
    g_test_add_func("/check/rays-blame-no-object", test_rays_blame_no_object);
    g_test_add_func("/check/allowed-regression-is-exact", test_allowed_regression_is_exact);
    g_test_add_func("/check/any-hit-regression", test_any_hit_regression);
    g_test_add_func("/check/memory-and-instances", test_memory_and_instances);
    g_test_add_func("/check/mean-and-percentile", test_mean_and_percentile_are_of_rays);
    g_test_add_func("/check/marker-replaces-overall-limit", test_marker_replaces_overall_limit);
    g_test_add_func("/check/a-marker-can-lift-a-limit", test_a_marker_can_lift_a_limit);
    g_test_add_func("/check/unknown-is-never-a-pass", test_unknown_is_never_a_pass);
    g_test_add_func("/check/errors-and-damage", test_errors_and_damage);
    return g_test_run();
}

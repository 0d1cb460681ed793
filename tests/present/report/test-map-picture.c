/* The sentences that go with a heat map. */
#include "analyze/frame/kept-times.h"
#include "present/report/map-picture.h"
#include "support/files.h"
#include "support/scenes.h"

/* Launch 0 traces a valid ray, and launch 1 an invalid one of another kind. */
static RlAnalysis *analyse_two_rays(void) {
    RlBlas *square = rl_test_square();
    RlInstance instance = rl_test_instance(0, 0, 0, 0);
    g_autoptr(RlCapture) capture = rl_test_capture(&square, 1, &instance, 1);
    RlRayRecord rays[] = {{rl_test_ray_down(0.2F, 0.3F), 0}, {rl_test_ray_down(0.2F, 0.3F), 1}};
    rays[1].ray.t_min = 200;
    rays[1].ray.flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    rl_test_add_dispatch(capture, "Rays", 2, 1, rays, G_N_ELEMENTS(rays));
    return rl_analysis_new(capture, NULL, NULL, NULL);
}

/* `kind` may be RL_NONE. */
static RlMapPicture *picture_of(RlAnalysis *analysis, const char *mode, uint32_t kind) {
    RlMapOrder order = {analysis, .selection = {.has_kind = kind != RL_NONE, .kind = kind},
                        .layout =
                            rl_layout(rl_analysis_capture(analysis)->dispatches, RL_PLANE_XY, 0, 0),
                        .style = {rl_heat_mode_find(mode)}};
    RlMapPicture *picture = rl_map_picture_make(&order, NULL, NULL);
    g_assert_nonnull(picture->image);
    return picture;
}

static void test_invalid_rays_follow_the_filter(void) {
    g_autoptr(RlAnalysis) analysis = analyse_two_rays();
    g_autoptr(RlMapPicture) all = picture_of(analysis, "loop-count", RL_NONE),
                            valid = picture_of(analysis, "loop-count", 0),
                            invalid = picture_of(analysis, "loop-count", 1);
    g_assert_cmpstr(all->caveats, ==, "Invalid rays: 1.");
    g_assert_null(valid->caveats);
    g_assert_cmpstr(invalid->caveats, ==, "Invalid rays: 1.");
}

static void test_loop_counts_stand_in_for_missing_times(void) {
    g_autoptr(RlAnalysis) analysis = analyse_two_rays();
    g_autoptr(RlMapPicture) unmeasured = picture_of(analysis, "gpu-time", 0);
    g_assert_cmpstr(unmeasured->style.mode->name, ==, "loop-count");
    rl_assert_contains(unmeasured->caveats, "the dispatch has no GPU times");

    g_autoptr(RlMeasurement) measurement = rl_measurement_new(1, NULL);
    measurement->device = g_strdup("A GPU");
    measurement->dispatches[0].ticks = g_new0(uint32_t, 2);
    g_assert_true(rl_analysis_set_measurement(analysis, measurement, NULL, NULL));
    g_autoptr(RlMapPicture) whole = picture_of(analysis, "gpu-time", RL_NONE),
                            filtered = picture_of(analysis, "gpu-time", 0);
    g_assert_cmpstr(whole->style.mode->name, ==, "gpu-time");
    g_assert_cmpstr(filtered->style.mode->name, ==, "loop-count");
    rl_assert_contains(filtered->caveats, "cannot be filtered");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/map-picture/invalid-rays", test_invalid_rays_follow_the_filter);
    g_test_add_func("/map-picture/missing-times", test_loop_counts_stand_in_for_missing_times);
    return g_test_run();
}

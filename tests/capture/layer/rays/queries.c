/* Ray queries in a compute shader, on the scene of columns.h. */
#include "capture/layer/rays/columns.h"

static void query_columns(void) {
    Gpu *gpu = gpu_open();
    Structure scene = columns_scene(gpu);
    Tracer logged = tracer_new_compute(gpu, "rays/columns.comp.spv");
    Tracer refused = tracer_new_compute(gpu, "rays/refused.comp.spv");
    columns_run(&logged, scene);
    columns_run(&refused, scene);
    gpu_close(gpu);
}

static void test_queries_are_logged_or_refused(void) {
    g_auto(RlRecorded) run = rl_record(query_columns);
    g_assert_cmpstr(run.out, ==,
                    "1 11 12 0 1 10 10 0 1 11 12 0 1 10 10 0\n"
                    "1 0 0 0 1 0 0 0 1 0 0 0 1 0 0 0\n");
    g_autoptr(RlRayBlock) rays = replayed_rays(run.capture, 0);
    g_assert_cmpuint(rays->ray_count, ==, 32);
    /* Neither a query that was terminated nor one that was left knows its closest hit. */
    g_autofree char *whole = columns_results(rays, 0), *left = columns_results(rays, 1);
    g_assert_cmpstr(whole, ==, "HHHm Hmmm HOOm Hmmm ");
    g_assert_cmpstr(left, ==, "H??m H??m H??m H??m ");
    for (uint32_t i = 0; i < rays->ray_count; i += 2) {
        columns_assert_primary(&rays->rays[i]);
        g_assert_cmpfloat(rays->rays[i + 1].ray.t_max, ==, 50);
        g_assert_false(rays->rays[i + 1].has & (RL_HAS_PARENT | RL_HAS_SHADER_TABLE));
        g_assert_true(rays->rays[i].has & rays->rays[i + 1].has & RL_HAS_WAVE);
        g_assert_cmpuint(rays->rays[i].wave, <, rays->rays[i + 1].wave);
    }
    g_assert_cmpuint(rays->rays[0].wave, ==, rays->rays[2].wave); /* Neighbouring threads. */

    const RlRayTotals *ray_totals = rl_recorded_ray_totals(run.capture, 1);
    g_assert_false(ray_totals->rays_known);
    rl_assert_contains(ray_totals->incomplete, "ray queries in an array");
}

void add_query_tests(void) {
    rl_layer_test_add("/rays/queries", test_queries_are_logged_or_refused, RAY_QUERIES);
}

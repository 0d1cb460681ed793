#include "core/trace/replay.h"
#include "core/trace/rig.h"

/* From the top: non-opaque squares at z = 3 and 2, a procedural box from 1 to 0, an opaque floor.
 */
static Rig layers(void) {
    RlBlas *blases[] = {rl_test_square(), rl_test_procedural_blas(&(RlBox){{0}, {1, 1, 1}}, 1),
                        rl_test_square()};
    blases[0]->geometries[0].flags = 0;
    const RlInstance instances[] = {rl_test_instance(0, 0, 0, 3), rl_test_instance(0, 0, 0, 2),
                                    rl_test_instance(1, 0, 0, 0), rl_test_instance(2, 0, 0, -1)};
    return rig_new(rl_test_capture(blases, 3, instances, 4), NULL);
}

static void test_the_record_stands_in_for_shaders(void) {
    static const RlVerdict verdicts[] = {{0, 0, 0, false}, {1, 0, 0, false}, {1, 0, 0, true}};
    const struct {
        RlRayRecord record;
        float t;
        uint32_t rejections;
        bool agrees;
    } cases[] = {
        {{.result = RL_RESULT_HIT, .instance = 1, .t = 8}, 8, 1, true},
        {{.result = RL_RESULT_HIT, .instance = 2, .t = 9.5F}, 9.5F, 2, true},
        {{.result = RL_RESULT_HIT, .instance = 3, .t = 11}, 11, 2, true},
        {{.result = RL_RESULT_HIT, .instance = 2, .t = 50}, 11, 2, false},
        {{.result = RL_RESULT_MISS}, 11, 2, false},
        {{.result = RL_RESULT_UNKNOWN}, 7, 0, true},
        {{.result = RL_RESULT_OCCLUDED}, 7, 0, true},
        {{.result = RL_RESULT_OCCLUDED, .verdict_count = 2, .verdicts = verdicts}, 9, 2, true},
        {{.result = RL_RESULT_UNKNOWN, .verdict_count = 3, .verdicts = verdicts}, 8, 1, true},
        {{.result = RL_RESULT_OCCLUDED, .tlas = RL_NONE}, 0, 0, false},
    };
    enum { CASES = G_N_ELEMENTS(cases), RAYS = 250 * CASES };
    g_auto(Rig) rig = layers();
    g_autofree RlRayRecord *records = g_new(RlRayRecord, RAYS);
    g_autofree RlTraceResult *results = g_new(RlTraceResult, RAYS);
    for (size_t i = 0; i < RAYS; i++) {
        records[i] = cases[i % CASES].record;
        records[i].launch = (uint32_t)(i < 100 ? 0 : i / 3);
        records[i].ray = rl_test_ray_down(0.25F, 0.25F);
    }
    for (guint kernel = 0; kernel < rig.tracers->len; kernel++) {
        RlInstanceCost costs[4] = {0};
        const RlReplayOptions options = {.costs = &(RlSparseCosts){costs, {0, (uint32_t[4]){0}}}};
        g_assert_true(
            rl_replay_rays(rig.tracers->pdata[kernel], records, RAYS, &options, results, NULL));
        for (size_t i = 0; i < RAYS; i++) {
            g_assert_cmpfloat(results[i].hit.t, ==, cases[i % CASES].t);
            g_assert_cmpuint(results[i].counters.any_hit_rejections, ==,
                             cases[i % CASES].rejections);
            g_assert_cmpint(rl_replay_agrees(&records[i], &results[i]), ==,
                            cases[i % CASES].agrees);
        }
        g_assert_cmpuint(costs[0].any_hit_calls, ==, 2250);
        g_assert_cmpuint(costs[0].any_hit_rejections, ==, 1750);
    }
}

/* Squares one under the other. Each is turned down, and one is also accepted later. */
static void test_a_ray_with_many_verdicts(void) {
    enum { SQUARES = 300, ACCEPTED = 257 };
    RlBlas *blas = rl_test_square();
    blas->geometries[0].flags = 0;
    RlInstance instances[SQUARES];
    RlVerdict verdicts[SQUARES + 1] = {[SQUARES] = {ACCEPTED, 0, 0, true}};
    for (uint32_t i = 0; i < SQUARES; i++) {
        instances[i] = rl_test_instance(0, 0, 0, -(float)i);
        verdicts[i] = (RlVerdict){i * 7 % SQUARES, 0, 0, false};
    }
    g_auto(Rig) rig = rig_new(rl_test_capture(&blas, 1, instances, SQUARES), NULL);
    RlRayRecord record = {rl_test_ray_down(0.25F, 0.25F), .verdicts = verdicts};
    record.ray.t_max = INFINITY;
    /* Without the last two verdicts, the square that has none is the first to be accepted. */
    const uint32_t hits[] = {(SQUARES - 1) * 7 % SQUARES, RL_NONE, ACCEPTED};
    for (uint32_t i = 0; i < G_N_ELEMENTS(hits); i++) {
        RlTraceResult result;
        record.verdict_count = SQUARES - 1 + i;
        g_assert_true(rl_replay_rays(rig.tracers->pdata[1], &record, 1, NULL, &result, NULL));
        g_assert_cmpuint(result.found ? result.hit.instance : RL_NONE, ==, hits[i]);
    }
}

static void test_what_counts_as_agreement(void) {
    RlRayRecord record = {.result = RL_RESULT_HIT, .t = 5, .primitive = 1};
    const RlTraceResult miss = {0}, tie = {true, {.t = 5}}, other = {true, {.t = 6}};
    g_assert_true(rl_replay_agrees(&record, &tie));
    g_assert_false(rl_replay_agrees(&record, &other));
    record.ray.flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    g_assert_true(rl_replay_agrees(&record, &other));
    g_assert_false(rl_replay_agrees(&record, &miss));
    record.result = RL_RESULT_MISS;
    g_assert_true(rl_replay_agrees(&record, &miss));
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/replay/shaders", test_the_record_stands_in_for_shaders);
    g_test_add_func("/replay/many-verdicts", test_a_ray_with_many_verdicts);
    g_test_add_func("/replay/agreement", test_what_counts_as_agreement);
    return g_test_run();
}

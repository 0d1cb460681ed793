/* The Summary, search and navigation, on a capture small enough to count by eye. */
#include "analyze/frame/ray-tree.h"
#include "analyze/frame/search.h"
#include "analyze/frame/summary.h"
#include "present/describe/properties.h"
#include "support/files.h"
#include "support/game.h"
#include "support/scenes.h"

static RlCapture *make_capture(void) {
    RlBlas *blases[] = {rl_test_square(), rl_test_blas(NULL, 0),
                        rl_test_procedural_blas(&(RlBox){{0, 0, 0}, {1, 1, 1}}, 1),
                        rl_test_square()};
    RlInstance instances[9];
    const uint32_t uses[] = {0, 0, 1, 2, RL_NONE, RL_NONE, RL_NONE, RL_NONE, 3};
    for (size_t i = 0; i < G_N_ELEMENTS(instances); i++)
        instances[i] = rl_test_instance(uses[i], 2 * (float)i, 0, 0);
    instances[4].blas_address = instances[5].blas_address = 0xA000;
    instances[6].blas_address = 0xB000;
    instances[8].mask = 0;
    blases[0]->base.name = g_strdup("Große Tür");
    RlCapture *capture = rl_test_capture(blases, 4, instances, G_N_ELEMENTS(instances));
    RlRayRecord rays[] = {{rl_test_ray_down(0.2F, 0.2F), 0}, {rl_test_ray_down(-9, 0), 5}};
    rl_test_add_dispatch(capture, "Frame/Shadows", 3, 2, rays, 2);
    return capture;
}

static void test_counts(void) {
    g_autoptr(RlCapture) capture = make_capture();
    g_autoptr(RlSummary) summary = rl_summary_peek(capture, NULL, NULL);
    g_assert_cmpuint(summary->total_tlases, ==, 1);
    g_assert_cmpuint(summary->total_blases, ==, 4);
    g_assert_cmpuint(summary->empty_blases, ==, 1);
    g_assert_cmpuint(summary->missing_blases, ==, 3);
    g_assert_cmpuint(summary->missing_blas_addresses.value, ==, 2);
    g_assert_cmpuint(summary->inactive_instances, ==, 2);
    g_assert_true(summary->null_instances == 1 && summary->mask_zero_instances == 1);
    const RlTally *tally = &summary->tlases[0].tlas->tally;
    g_assert_true(tally->triangles == 4 && tally->unique_triangles == 2);
    g_assert_cmpuint(tally->procedural_primitives, ==, 1);
    g_assert_cmpfloat(capture->tlases[0]->base.bounds.max[0], ==, 7);
}

static void test_figures_are_unknown_until_computed(void) {
    g_autoptr(RlCapture) capture = make_capture();
    g_autoptr(RlSummary) early = rl_summary_peek(capture, NULL, NULL);
    g_assert_false(early->complete);
    g_assert_cmpint(early->total_memory.source, ==, RL_UNKNOWN);
    g_assert_cmpint(early->dispatches[0].loops.source, ==, RL_UNKNOWN);

    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    g_autoptr(RlSummary) late = rl_summary_compute(analysis, NULL, NULL);
    g_assert_true(late->complete);
    g_assert_cmpint(late->total_memory.source, ==, RL_MODELLED);
    g_assert_cmpstr(late->dispatches[0].marker, ==, "Frame/Shadows");
    g_assert_cmpint(late->dispatches[0].rays.source, ==, RL_MEASURED);
    g_assert_cmpint(late->dispatches[0].loops.source, ==, RL_MODELLED);
    g_assert_cmpuint(late->dispatches[0].instances.value, ==, 1);
    g_assert_cmpuint(late->dispatches[0].totals.tlas_count, ==, 1);
    g_assert_cmpint(late->dispatches[0].invocations[RL_SHADER_MISS].source, ==, RL_UNKNOWN);
}

static void test_driver_sizes_are_measured_until_a_model_is_chosen(void) {
    g_autoptr(RlCapture) capture = make_capture();
    for (uint32_t i = 0; i < capture->blas_count; i++)
        capture->blases[i]->base.build.size = 1000;
    capture->tlases[0]->base.build.size = 50;
    g_autoptr(RlSummary) summary = rl_summary_peek(capture, NULL, NULL);
    g_assert_true(summary->total_memory.value == 4050 &&
                  summary->total_memory.source == RL_MEASURED);
    g_assert_cmpuint(summary->tlases[0].total_memory.value, ==, 3050);

    g_autoptr(RlAnalysis) analysis =
        rl_analysis_new(capture, &(RlAnalysisOptions){rl_hardware_find("rdna4")}, NULL, NULL);
    g_autoptr(RlSummary) remodelled = rl_summary_peek(capture, analysis, NULL);
    g_assert_cmpint(remodelled->total_memory.source, ==, RL_MODELLED);
}

static void test_a_damaged_tlas_has_unknown_counts(void) {
    g_autoptr(RlCapture) capture = rl_test_capture(NULL, 0, NULL, 0);
    for (int damaged = 0; damaged < 2; damaged++) {
        capture->tlases[0]->base.damaged = damaged;
        g_autoptr(RlSummary) summary = rl_summary_peek(capture, NULL, NULL);
        g_autoptr(RlProperties) top = rl_describe_tlas_level(summary, 0, false);
        g_autoptr(RlProperties) card = rl_describe_tlas_card(summary, 0);
        const RlProperty *instances = &g_array_index(top->rows, RlProperty, 0);
        const RlProperty *triangles = &g_array_index(card->rows, RlProperty, 2);
        g_assert_cmpstr(instances->value, ==, damaged ? "unknown" : "0");
        g_assert_cmpstr(triangles->label, ==, "Triangles");
        g_assert_cmpstr(triangles->value, ==, damaged ? "unknown" : "0");
    }
}

static void expect_match(const RlCapture *capture, const char *query, RlLocation wanted) {
    g_autoptr(GArray) matches = rl_search(capture, NULL, query, 10, NULL, NULL);
    if (matches->len == 0 ||
        !rl_location_equal(&g_array_index(matches, RlMatch, 0).location, &wanted))
        g_error("\"%s\" leads to %s", query,
                matches->len ? g_array_index(matches, RlMatch, 0).title : "nothing");
}

static void test_search(void) {
    g_autoptr(RlCapture) capture = make_capture();
    expect_match(capture, "TÜR", rl_location_structure((RlTarget){true, 0}));
    expect_match(capture, " blas 2 ", rl_location_structure((RlTarget){true, 2}));
    expect_match(capture, "0x300000", rl_location_structure((RlTarget){true, 1}));
    expect_match(capture, "Instance 3", rl_location_instance(0, 3));
    expect_match(capture, "shadows", rl_location_dispatch(0));
    g_autoptr(GArray) launch = rl_search(capture, NULL, "2,1", 10, NULL, NULL);
    g_assert_cmpuint(g_array_index(launch, RlMatch, 0).location.launch, ==, 5);
    g_autoptr(GArray) none = rl_search(capture, NULL, "blas 4", 10, NULL, NULL);
    g_assert_cmpuint(none->len, ==, 0);
}

static void test_links_keep_what_they_leave_open(void) {
    g_autoptr(RlCapture) capture = make_capture();
    RlLocation start = rl_location_pane(RL_PANE_SUMMARY), link = rl_location_instance(0, 3);
    RlLocation viewer = rl_location_follow(capture, &start, &link);
    link = rl_location_pane(RL_PANE_TLAS_INSTANCES);
    g_assert_cmpuint(rl_location_follow(capture, &viewer, &link).instance, ==, 3);
    link = rl_location_instance(0, 99);
    g_assert_cmpuint(rl_location_follow(capture, &start, &link).instance, ==, RL_NONE);
    for (int pane = 0; pane < RL_PANE_COUNT; pane++) {
        RlPaneId found;
        g_assert_true(rl_pane_from_name(rl_pane_name((RlPaneId)pane), &found) &&
                      (int)found == pane);
    }
}

static void test_an_instance_goes_by_its_blas(void) {
    g_autoptr(RlCapture) capture = rl_test_game();
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    uint32_t instance, main;
    g_assert_true(rl_main_tlas(analysis, &main, NULL, NULL));
    g_assert_true(rl_find_instance(capture, main, "flag", &instance, NULL));
    g_assert_cmpuint(instance, ==, 1);

    g_autoptr(GArray) matches = rl_search(capture, analysis, "flag", 10, NULL, NULL);
    const RlMatch *found = (const RlMatch *)matches->data;
    g_assert_cmpuint(matches->len, ==, 5);
    g_assert_cmpstr(found[0].title, ==, "BLAS 2: Flag");
    g_assert_cmpstr(found[1].title, ==, "Instance 1: Flag");
    g_assert_cmpuint(found[1].location.tlas, ==, main);
    g_assert_cmpstr(found[4].detail, ==, "0x20000, earlier version");
}

/* More TLASes than a block keeps at hand, taken in turn. */
static void test_rays_are_counted_by_tlas(void) {
    enum { TLASES = 40, RAYS = 3 * RL_BLOCK_LAUNCHES };
    g_autoptr(RlCapture) capture = rl_capture_new(0, TLASES, 0, NULL);
    for (uint32_t i = 0; i < TLASES; i++)
        capture->tlases[i] = rl_tlas_new();
    g_autofree RlRayRecord *rays = g_new(RlRayRecord, RAYS);
    uint64_t expected[TLASES] = {0};
    for (uint32_t i = 0; i < RAYS; i++) {
        rays[i] = (RlRayRecord){rl_test_ray_down(0, 0), i, i * i % TLASES};
        expected[rays[i].tlas]++;
    }
    rl_test_add_dispatch(capture, "", RAYS, 1, rays, RAYS);
    g_assert_true(rl_capture_finish(capture, NULL, NULL));
    g_autoptr(RlJob) job = rl_job_new(3);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, job, NULL);
    const RlTlasUsage *usage = rl_tlas_usage(analysis, job, NULL);
    for (uint32_t i = 0; i < TLASES; i++)
        g_assert_cmpuint(usage->tlases[i].rays, ==, expected[i]);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/summary/counts", test_counts);
    g_test_add_func("/summary/unknown-until-computed", test_figures_are_unknown_until_computed);
    g_test_add_func("/summary/driver-sizes",
                    test_driver_sizes_are_measured_until_a_model_is_chosen);
    g_test_add_func("/summary/damaged-tlas", test_a_damaged_tlas_has_unknown_counts);
    g_test_add_func("/summary/search", test_search);
    g_test_add_func("/summary/links", test_links_keep_what_they_leave_open);
    g_test_add_func("/summary/instance-goes-by-its-blas", test_an_instance_goes_by_its_blas);
    g_test_add_func("/summary/rays-by-tlas", test_rays_are_counted_by_tlas);
    return g_test_run();
}

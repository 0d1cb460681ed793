/* The public functions for reading, through the shared library. */
#include "support/files.h"

#include <pthread.h>
#include <raylens/analyzer.h>
#include <raylens/writer.h>
#include <stdlib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAnalyzer, rl_analyzer_close)

static char *sample_path(void) {
    return rl_test_source_path("tests/data/format-1.rlcap");
}

static RlAnalyzer *open_sample(const RlAnalyzerOptions *options) {
    g_autofree char *path = sample_path();
    RlError error;
    RlAnalyzer *analyzer = rl_analyzer_open(path, options, &error);
    if (!analyzer)
        g_error("%s", error.message);
    return analyzer;
}

static RlRay ray_down(float x, float y) {
    return (RlRay){{x, y, 10}, 0, {0, 0, -1}, 100, 0, 0xFF};
}

static void test_totals(void) {
    g_autoptr(RlAnalyzer) analyzer = open_sample(NULL);
    const RlCaptureTotals *totals = rl_analyzer_totals(analyzer);
    g_assert_cmpuint(totals->tlases, ==, 1); /* It was built twice, and so was one BLAS. */
    g_assert_true(totals->tlas_builds == 2 && totals->blas_builds == 6);
    g_assert_cmpuint(totals->blases, ==, 5);
    g_assert_cmpuint(totals->dispatches, ==, 3);
    g_assert_cmpuint(totals->empty_blases, ==, 1);
    g_assert_cmpuint(totals->missing_blases, ==, 2);
    g_assert_cmpuint(totals->inactive_instances, ==, 2);
    g_assert_cmpuint(totals->memory, ==, 4096 + 1024 + 512 + 256 + 128 + 64);
    g_assert_cmpint(totals->memory_source, ==, RL_MEASURED);
    g_assert_false(totals->damaged);
}

static void *summarise(void *analyzer) {
    return rl_analyzer_summary_json(analyzer, NULL);
}

static void test_summary_is_that_of_info(void) {
    g_autofree char *path = sample_path();
    g_auto(RlTestRun) run = rl_test_cli("info", path, "--json", "--hardware", "rdna4");
    g_autoptr(RlAnalyzer) analyzer = open_sample(&(RlAnalyzerOptions){"rdna4", 2});
    pthread_t threads[3];
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
        g_assert_cmpint(pthread_create(&threads[i], NULL, summarise, analyzer), ==, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
        void *json = NULL;
        pthread_join(threads[i], &json);
        g_assert_cmpstr(json, ==, run.out);
        free(json);
    }
}

static void test_hits(void) {
    enum { COUNT = 70000 }; /* More than one batch. */
    g_autoptr(RlAnalyzer) analyzer = open_sample(NULL);
    static RlRay rays[COUNT];
    static RlTracedRay results[COUNT];
    rays[0] = ray_down(50, 50);
    rays[COUNT - 1] = ray_down(2.5F, 0.25F);
    g_assert_true(rl_analyzer_trace(analyzer, 0, rays, COUNT, results, NULL));

    g_assert_false(results[0].hit);
    g_assert_cmpuint(results[0].instance, ==, RL_NONE);
    g_assert_cmpuint(results[0].loop_count, ==, 1);
    g_assert_cmpuint(results[1].loop_count, ==, 0); /* It has no direction. */
    const RlTracedRay *last = &results[COUNT - 1];
    g_assert_true(last->hit);
    g_assert_cmpfloat(last->t, ==, 10);
    g_assert_cmpfloat(last->u, ==, 0.5F);
    g_assert_cmpfloat(last->v, ==, 0.25F);

    g_autofree char *path = sample_path();
    g_autofree char *csv = rl_test_write("ray.csv", "ox,oy,oz,dx,dy,dz\n2.5,0.25,10,0,0,-1\n", -1);
    g_auto(RlTestRun) run = rl_test_cli("trace", path, "--rays", csv);
    g_autofree char *row =
        g_strdup_printf("\n1,10,%u,%u,%u,%u,%u,%u,%u,%u,%u\n", last->instance, last->geometry,
                        last->primitive, last->loop_count, last->instance_intersections,
                        last->box_tests, last->box_hits, last->triangle_tests, last->triangle_hits);
    rl_assert_contains(row, "\n1,10,0,1,0,");
    rl_assert_contains(run.out, row);
}

/* Mask 1 sees a stack whose boxes take over 2^20 loops, and mask 2 a BLAS of unknown contents. */
static void test_incomplete_rays_say_why(void) {
    enum { COUNT = 2048 };
    static float vertices[COUNT][9];
    static RlInstanceDesc instances[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        vertices[i][3] = vertices[i][7] = 1;
        instances[i] = (RlInstanceDesc){.transform = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                                        .blas = i ? 0 : 1,
                                        .mask = i ? 1 : 2};
    }
    g_autofree char *path = rl_test_path("stack.rlcap");
    RlWriter *writer = rl_writer_open(path, NULL);
    RlGeometryDesc stack = {
        .primitive_count = COUNT, .vertices = vertices, .vertex_count = 3 * COUNT};
    rl_writer_add_blas(writer, &(RlBlasDesc){.geometries = &stack, .geometry_count = 1});
    rl_writer_add_blas(writer, &(RlBlasDesc){.build.unknown_contents = true});
    rl_writer_add_tlas(writer, &(RlTlasDesc){.instances = instances, .instance_count = COUNT});
    g_assert_true(rl_writer_finish(writer, NULL));

    g_autoptr(RlAnalyzer) analyzer = rl_analyzer_open(path, NULL, NULL);
    const uint32_t expected[] = {0, RL_INCOMPLETE_CUT_SHORT, RL_INCOMPLETE_UNKNOWN_CONTENTS,
                                 RL_INCOMPLETE_CUT_SHORT | RL_INCOMPLETE_UNKNOWN_CONTENTS};
    for (uint32_t mask = 0; mask < G_N_ELEMENTS(expected); mask++) {
        RlRay ray = ray_down(0.9F, 0.9F);
        RlTracedRay result;
        ray.mask = mask;
        g_assert_true(rl_analyzer_trace(analyzer, 0, &ray, 1, &result, NULL));
        g_assert_cmpuint(result.incomplete, ==, expected[mask]);
    }
}

static void expect_cannot_open(const char *path, RlAnalyzerOptions options, const char *cause) {
    RlError error;
    g_assert_null(rl_analyzer_open(path, &options, NULL));
    g_assert_null(rl_analyzer_open(path, &options, &error));
    rl_assert_contains(error.message, cause);
}

static void test_errors(void) {
    g_autofree char *path = sample_path();
    g_autofree char *empty = rl_test_write("empty.rlcap", "", 0);
    g_autofree char *too_long = g_strnfill(3000, 'x');
    expect_cannot_open(empty, (RlAnalyzerOptions){0}, "empty.rlcap: the file is empty");
    expect_cannot_open(too_long, (RlAnalyzerOptions){0}, "xxx: cannot open");
    expect_cannot_open(NULL, (RlAnalyzerOptions){0}, "no file name");
    expect_cannot_open(path, (RlAnalyzerOptions){"abacus"}, "no hardware model \"abacus\"");
    expect_cannot_open(path, (RlAnalyzerOptions){.threads = 100000}, "past the limit");
    expect_cannot_open(path, (RlAnalyzerOptions){.reserved = {1}}, "reserved");

    g_autoptr(RlAnalyzer) analyzer = open_sample(NULL);
    RlError error;
    g_assert_true(rl_analyzer_trace(analyzer, 1, NULL, 0, NULL, &error));
    g_assert_false(rl_analyzer_trace(analyzer, 2, NULL, 0, NULL, &error));
    rl_assert_contains(error.message, "format-1.rlcap: there is no TLAS 2");
    g_assert_false(rl_analyzer_trace(analyzer, 1, NULL, 1, NULL, &error));
    rl_assert_contains(error.message, "was given NULL");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/analyzer/totals", test_totals);
    g_test_add_func("/analyzer/summary-is-that-of-info", test_summary_is_that_of_info);
    g_test_add_func("/analyzer/hits", test_hits);
    g_test_add_func("/analyzer/incomplete", test_incomplete_rays_say_why);
    g_test_add_func("/analyzer/errors", test_errors);
    return g_test_run();
}

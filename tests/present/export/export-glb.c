/* An exported .glb, imported again. */
#include "base/output-file.h"
#include "load/formats/reader.h"
#include "load/formats/rra/brute-force.h"
#include "present/export/export.h"
#include "present/export/glb/shear.h"
#include "support/cli-json.h"
#include "support/scenes.h"

static RlTracer *reimport(const char *model) {
    g_autofree char *capture = rl_test_path("again.rlcap");
    g_free(rl_cli_output("import", model, "-o", capture, "--passes", "none"));
    return rl_open_tracer(capture, NULL);
}

static RlCapture *sample(void) {
    const float triangles[] = {NAN, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 2, 0, 0, 0, 2, 1};
    const RlBox boxes[] = {{{0, 0, 0}, {1, 2, 3}}};
    RlBlas *blases[] = {rl_test_square(), rl_test_blas(triangles, 2),
                        rl_test_procedural_blas(boxes, 1), rl_test_square()};
    blases[0]->base.name = g_strdup("Tile \"é\"");
    blases[1]->geometries[0].flags = 0;
    blases[1]->geometries[0].color = 0xFF2080C0;
    RlInstance instances[] = {rl_test_instance(0, 0, 0, 0),      rl_test_instance(0, 3, 0, 0),
                              rl_test_instance(0, 6, 0, 0),      rl_test_instance(1, 0, 4, 0),
                              rl_test_instance(2, 4, 4, 0),      rl_test_instance(3, 9, 0, 0),
                              rl_test_instance(RL_NONE, 0, 0, 0)};
    instances[1].transform[0] = -2;   /* Mirrored. */
    instances[2].transform[1] = 0.7F; /* Sheared. */
    instances[5].mask = 0;
    return rl_test_capture(blases, 4, instances, G_N_ELEMENTS(instances));
}

static cJSON *check_container(const char *path) {
    g_autofree uint8_t *bytes = NULL;
    gsize size;
    g_assert_true(g_file_get_contents(path, (char **)&bytes, &size, NULL));
    uint32_t json_size = rl_load_u32(bytes + 12);
    g_assert_cmpmem(bytes, 8, "glTF\2\0\0\0", 8);
    g_assert_true(rl_load_u32(bytes + 8) == size && json_size % 4 == 0 && size % 4 == 0);
    g_assert_cmpmem(bytes + 24 + json_size, 4, "BIN", 4);
    g_assert_cmpuint(rl_load_u32(bytes + 20 + json_size), ==, size - 28 - json_size);
    return cJSON_ParseWithLength((const char *)bytes + 20, json_size);
}

static void test_sample(void) {
    g_autoptr(RlCapture) capture = sample();
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    g_autofree char *model = rl_test_path("sample.glb");
    g_autoptr(GPtrArray) notes = rl_export_capture(analysis, model, 0, NULL, NULL);
    g_ptr_array_add(notes, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)notes->pdata);
    rl_assert_contains(text, "later ones move up: 2 instances.");
    rl_assert_contains(text, "12 triangles each: 1 box.");
    rl_assert_contains(text, "no area: 1 primitive.");

    g_autoptr(cJSON) json = check_container(model);
    g_assert_cmpint(cJSON_GetArraySize(rl_json_at(json, "nodes")), ==, 6);
    g_assert_cmpfloat(rl_number_at(rl_item_at(json, "accessors", 1), "count"), ==, 4); /* Welded. */

    g_autoptr(RlTracer) tracer = reimport(model);
    const RlCapture *again = rl_capture_of(tracer);
    g_assert_true(again->blas_count == 3 && again->tlases[0]->instance_count == 5);
    g_assert_cmpstr(again->blases[0]->base.name, ==, "Tile \"é\"");
    g_assert_true(again->blases[1]->geometries[0].flags == 0 &&
                  again->blases[1]->geometries[0].color == 0xFF2080C0);
    for (size_t i = 0; i < 5; i++) {
        const RlInstance *ours = &again->tlases[0]->instances[i],
                         *theirs = &capture->tlases[0]->instances[i];
        g_assert_cmpuint(ours->blas, ==, theirs->blas);
        for (size_t k = 0; k < 12; k++)
            g_assert_cmpfloat_with_epsilon(ours->transform[k], theirs->transform[k], 1e-6);
    }
    g_autoptr(GArray) rays = rl_aim_rays(capture, 0, 400);
    g_assert_cmpuint(rl_expect_brute_force_hits(tracer, 0, capture, 0, rays, false), >, 100);
    const RlRay down[] = {rl_test_ray_down(0.5F, 4.5F), rl_test_ray_down(4.5F, 4.7F)};
    RlTraceResult results[2];
    rl_trace_rays(tracer, (RlTarget){0}, down, 2, NULL, results);
    g_assert_true(results[0].hit.instance == 3 && results[0].hit.primitive == 1);
    g_assert_true(results[1].hit.instance == 4 && results[1].hit.front_face);
}

static void test_shear_is_split(void) {
    const float sheared[][12] = {{1, 2, 3, 4, 0, 1, 5, 6, 0.5F, 0, -1, 7},
                                 {1, 1, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0}};
    for (size_t n = 0; n < G_N_ELEMENTS(sheared); n++) {
        float outer[12], inner[12], product[12], unused[2][12];
        g_assert_true(rl_glb_split_shear(sheared[n], outer, inner));
        g_assert_false(rl_glb_split_shear(outer, unused[0], unused[1]));
        g_assert_false(rl_glb_split_shear(inner, unused[0], unused[1]));
        rl_transform_multiply(outer, inner, product);
        for (size_t i = 0; i < 12; i++)
            g_assert_cmpfloat_with_epsilon(product[i], sheared[n][i], 1e-5);
    }
}

static void check_fixture(const char *path, const cJSON *expected) {
    if (!strstr(path, "rebraid") && !g_str_has_suffix(path, "radv_rdna4.rra"))
        return;
    g_autofree char *model = rl_test_path("fixture.glb");
    g_free(rl_cli_output("export", path, "-o", model, "--tlas", "1"));
    g_autoptr(RlTracer) original = rl_open_tracer(path, NULL), again = reimport(model);
    const RlCapture *source = rl_capture_of(original);
    g_assert_cmpuint(rl_capture_of(again)->tlases[0]->tally.instances, ==,
                     source->tlases[1]->tally.instances);
    g_assert_cmpuint(rl_capture_of(again)->blas_count, ==, source->tlases[1]->tally.blases);
    g_autoptr(GArray) rays = rl_aim_rays(source, 1, 300);
    g_assert_cmpuint(rl_expect_brute_force_hits(again, 0, source, 1, rays, false), >, 100);
}

static void test_fixtures(void) {
    rl_for_each_fixture(check_fixture);
}

/* The last step of an export: all is written by then, and Ctrl+C must still win. */
static void test_late_cancelling_keeps_the_old_file(void) {
    g_autofree char *path = rl_test_write("scene.glb", "old", -1), *kept = NULL;
    g_autoptr(RlJob) job = rl_job_new(1);
    g_autoptr(RlOutputFile) file = rl_output_file_open(path, NULL);
    fputs("new", rl_output_file_stream(file));
    rl_job_cancel(job);
    g_assert_false(rl_output_file_commit_job(file, job, NULL));
    g_assert_true(g_file_get_contents(path, &kept, NULL, NULL));
    g_assert_cmpstr(kept, ==, "old");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/export/glb/sample", test_sample);
    g_test_add_func("/export/glb/shear", test_shear_is_split);
    g_test_add_func("/export/glb/fixtures", test_fixtures);
    g_test_add_func("/export/glb/cancelled", test_late_cancelling_keeps_the_old_file);
    return g_test_run();
}

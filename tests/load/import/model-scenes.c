/* Public models against figures computed without Raylens, and against Embree's hits. */
#include "load/import/models.h"

#include <cJSON.h>
#include <string.h>

enum { MAX_DISAGREEMENTS = 2, EXPECTED_HIT_COLUMN = 8 };

static const cJSON *member(const cJSON *object, const char *key) {
    const cJSON *found = cJSON_GetObjectItem(object, key);
    g_assert_nonnull(found);
    return found;
}

static double number(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(member(object, key));
}

static char *read_file(const char *path) {
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static char *scene_path(const char *folder, const cJSON *object) {
    return g_build_filename(folder, cJSON_GetStringValue(member(object, "file")), NULL);
}

static void check_structures(const RlCapture *capture, const cJSON *facts) {
    const RlTlas *tlas = capture->tlases[0];
    g_assert_cmpfloat(capture->blas_count, ==, number(facts, "meshes"));
    g_assert_cmpfloat(tlas->tally.instances, ==, number(facts, "instances"));
    g_assert_cmpfloat(tlas->tally.triangles, ==, number(facts, "total_triangles"));
    g_assert_cmpfloat(tlas->tally.unique_triangles, ==, number(facts, "unique_triangles"));
    unsigned geometries = 0, mirrored = 0;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        geometries += capture->blases[i]->geometry_count;
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        mirrored += rl_transform_determinant(tlas->instances[i].transform) < 0;
    /* The facts take an OBJ's groups together. */
    if (!g_str_has_suffix(cJSON_GetStringValue(member(facts, "file")), ".obj"))
        g_assert_cmpfloat(geometries, ==, number(facts, "geometries"));
    g_assert_cmpfloat(mirrored, ==, number(facts, "mirrored_instances"));
    const RlBox *bounds = &tlas->base.bounds;
    for (int i = 0; i < 6; i++) {
        const cJSON *corner = member(facts, i < 3 ? "bounds_min" : "bounds_max");
        g_assert_cmpfloat_with_epsilon((i < 3 ? bounds->min : bounds->max)[i % 3],
                                       cJSON_GetNumberValue(cJSON_GetArrayItem(corner, i % 3)),
                                       1e-6 * rl_box_diagonal(bounds));
    }
}

static void check_hits(const char *folder, const cJSON *rays) {
    g_autofree char *capture = rl_test_path("imported.rlcap");
    g_autofree char *path = scene_path(folder, rays);
    g_auto(RlTestRun) run = rl_test_cli("trace", capture, "--rays", path);
    g_assert_cmpint(run.status, ==, 0);
    g_autofree char *text = read_file(path);
    g_auto(GStrv) expected = g_strsplit(g_strchomp(text), "\n", -1);
    g_auto(GStrv) actual = g_strsplit(g_strchomp(run.out), "\n", -1);
    g_assert_cmpfloat(g_strv_length(expected), ==, number(rays, "count") + 1);
    g_assert_cmpuint(g_strv_length(actual), ==, g_strv_length(expected));
    unsigned differing = 0;
    for (size_t row = 1; expected[row]; row++) {
        g_auto(GStrv) cells = g_strsplit(expected[row], ",", -1);
        char **theirs = cells + EXPECTED_HIT_COLUMN;
        double distance = g_ascii_strtod(actual[row] + 2, NULL) - g_ascii_strtod(theirs[1], NULL);
        differing += actual[row][0] != theirs[0][0] ||
                     (theirs[0][0] == '1' && fabs(distance) > number(rays, "t_tolerance"));
    }
    g_test_message("%u rays differ", differing);
    g_assert_cmpuint(differing, <=, MAX_DISAGREEMENTS);
}

static void test_scenes_match_their_facts_and_hits(void) {
    g_autofree char *path = rl_test_shared_path("scenes/facts.json");
    if (!path)
        return;
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = read_file(path);
    cJSON *all = cJSON_Parse(text);
    g_assert_cmpint(cJSON_GetArraySize(all), >, 0);
    const cJSON *facts;
    cJSON_ArrayForEach(facts, all) {
        g_test_message("%s", facts->string);
        g_autofree char *model = scene_path(folder, facts);
        g_autoptr(RlCapture) capture = rl_test_import(model, "--passes", "none");
        check_structures(capture, facts);
        check_hits(folder, member(facts, "rays"));
    }
    cJSON_Delete(all);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/model-scenes/facts-and-hits", test_scenes_match_their_facts_and_hits);
    return g_test_run();
}

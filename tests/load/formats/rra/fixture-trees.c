/* The trees and triangles decoded from the reference files: their digests, and what rays hit. */
#include "analyze/frame/distribution.h"
#include "load/formats/rra/brute-force.h"
#include "load/formats/rra/rotations.h"
#include "present/export/export.h"
#include "support/cli-json.h"

static uint64_t hash_words(const void *words, size_t count) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, (const char *)words + 4 * i, sizeof word);
        for (int shift = 0; shift < 32; shift += 8)
            hash = (hash ^ (word >> shift & 0xFF)) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void expect_digest(uint64_t digest, const cJSON *object, const char *path) {
    g_assert_cmphex(digest, ==, g_ascii_strtoull(rl_json_text_at(object, path), NULL, 16));
}

static uint64_t digest_boxes(const RlTree *tree) {
    uint64_t digest = 0;
    for (uint32_t i = 1; i < tree->node_count; i++)
        digest += hash_words(&tree->nodes[i].box, 6);
    return digest;
}

static uint64_t digest_triangle(const RlBlas *blas, RlLeafItem item) {
    const float *corners[3];
    g_assert_true(rl_geometry_triangle(&blas->geometries[item.geometry], item.primitive, corners));
    uint64_t digest = 0;
    for (size_t start = 0; start < 3; start++) {
        float values[9];
        for (size_t i = 0; i < 9; i++)
            values[i] = corners[(start + i / 3) % 3][i % 3];
        digest += hash_words(values, 9);
    }
    return digest;
}

static void check_blas(const RlBlas *blas, const cJSON *expected) {
    const RlTree *tree = blas->base.driver_tree;
    uint64_t triangles = 0, ids = 0, oriented = 0;
    for (const RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        oriented += node->rotation != 0;
        if (node->kind != RL_NODE_BOX)
            ids += hash_words(&tree->items[node->first], 2);
        for (uint32_t i = 0; node->kind == RL_NODE_TRIANGLES && i < node->count; i++)
            triangles += digest_triangle(blas, tree->items[node->first + i]);
    }
    expect_digest(triangles, expected, "derived.triangle_digest");
    expect_digest(ids, expected, "derived.id_digest");
    expect_digest(digest_boxes(tree), expected, "derived.bounds_digest");
    g_assert_cmpuint(oriented, ==, rl_number_at(expected, "derived.oriented_boxes"));
    g_assert_cmphex(blas->base.build.flags, ==,
                    (unsigned)rl_number_at(expected, "build_flags") & 0x1F);
    for (uint32_t g = 0; g < blas->geometry_count; g++) {
        const cJSON *geometry = rl_item_at(expected, "geometries", (int)g);
        g_assert_cmpuint(blas->geometries[g].primitive_count, ==,
                         rl_number_at(geometry, "primitives"));
        g_assert_cmpuint(blas->geometries[g].flags & RL_GEOMETRY_OPAQUE, ==,
                         cJSON_IsTrue(rl_json_at(geometry, "opaque")));
    }
}

static void check_instance_flags(const RlCapture *capture, uint32_t tlas, const cJSON *expected) {
    bool radv = strstr(capture->format, "RADV") != NULL;
    if (radv && rl_number_at(expected, "rt_ip_level") == 6)
        return; /* RRA does not see them. */
    const cJSON *instance;
    cJSON_ArrayForEach(instance, rl_json_at(rl_item_at(expected, "tlas", (int)tlas), "instances")) {
        unsigned ours =
            capture->tlases[tlas]->instances[(int)rl_number_at(instance, "index")].flags;
        unsigned as_radv = (ours & RL_INSTANCE_FORCE_OPAQUE ? 0x80 : 0) |
                           (ours & RL_INSTANCE_FORCE_NO_OPAQUE ? 0 : 0x40) |
                           (ours & RL_INSTANCE_CULL_DISABLE ? 0x20 : 0) |
                           (ours & RL_INSTANCE_FLIP_FACING ? 0x10 : 0);
        g_assert_cmphex(radv ? as_radv : ours, ==, (unsigned)rl_number_at(instance, "flags"));
    }
}

static void check_digests(const char *path, const cJSON *expected) {
    g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
    const RlCapture *capture = rl_capture_of(tracer);
    for (uint32_t i = 0; i < capture->blas_count; i++)
        check_blas(capture->blases[i], rl_item_at(expected, "blas", (int)i));
    for (uint32_t i = 0; i < capture->tlas_count; i++) {
        expect_digest(digest_boxes(capture->tlases[i]->base.driver_tree),
                      rl_item_at(expected, "tlas", (int)i), "bounds_digest");
        check_instance_flags(capture, i, expected);
    }
}

static void check_hits(const char *path, const cJSON *expected) {
    g_autoptr(RlTracer) own = rl_open_tracer(path, NULL);
    g_autoptr(RlTracer) rebuilt = rl_open_tracer(path, "rdna4");
    g_autoptr(RlAnalysis) analysis = rl_analysis_new_for_tracer(own);
    g_autofree char *copy = rl_test_path("copy.rra");
    g_autoptr(GPtrArray) notes = rl_export_capture(analysis, copy, 0, NULL, NULL);
    g_autoptr(RlTracer) exported = rl_open_tracer(copy, NULL);
    const RlCapture *capture = rl_capture_of(own);
    g_assert_nonnull(notes);
    for (uint32_t tlas = 0; tlas < capture->tlas_count; tlas++) {
        g_autoptr(GArray) rays =
            rl_aim_rays(capture, tlas, capture->tlases[tlas]->instance_count > 500 ? 30 : 150);
        const RlTracer *tracers[] = {own, rebuilt, exported};
        for (size_t i = 0; i < G_N_ELEMENTS(tracers); i++)
            g_assert_cmpuint(
                rl_expect_brute_force_hits(tracers[i], tlas, capture, tlas, rays, true), >=,
                rays->len / 3);
    }
    /* A 4-wide tree is exported node for node. */
    for (uint32_t i = 0; rl_number_at(expected, "rt_ip_level") < 6 && i < capture->blas_count; i++)
        check_blas(rl_capture_of(exported)->blases[i], rl_item_at(expected, "blas", (int)i));
}

/* The recorded hits are real ones, so a replay on the file's tree must find them. */
static void check_replay(const char *path, const cJSON *expected) {
    if (rl_number_at(expected, "summary.dispatch_count") == 0)
        return;
    g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
    g_autoptr(RlAnalysis) analysis = rl_analysis_new_for_tracer(tracer);
    for (uint32_t i = 0; i < rl_capture_of(tracer)->dispatch_count; i++) {
        RlDispatchTotals totals;
        RlAgreement agreement;
        g_assert_true(rl_dispatch_totals(analysis, i, RL_COUNTERS_REPLAYED, &totals, NULL, NULL));
        g_assert_true(rl_dispatch_agreement(analysis, i, &agreement, NULL, NULL));
        g_test_message("dispatch %u: correlation %.3f", i, agreement.correlation);
        g_assert_cmpuint(totals.untraced_rays, ==, 0);
        g_assert_cmpuint(totals.disagreements, ==, 0);
        g_assert_cmpuint(agreement.replayed_loops, ==, totals.loops);
        const cJSON *dispatch = rl_item_at(expected, "dispatches", (int)i);
        if (rl_number_at(dispatch, "rays") == 0)
            continue;
        g_assert_cmpuint(totals.compared_rays, ==, rl_number_at(dispatch, "rays"));
        g_assert_cmpuint(agreement.recorded_loops, ==, rl_number_at(dispatch, "loop_iterations"));
        g_assert_cmpfloat(agreement.correlation, >, 0.5);
    }
}

static void test_rotations(void) {
    g_autofree char *path = rl_test_shared_path("rra/obb_rotations.txt");
    g_autofree char *text = NULL;
    if (!path)
        return;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned compared = 0;
    for (char **line = lines; *line; line++) {
        if (!g_ascii_isdigit(**line))
            continue;
        char *next;
        const float *rotation = rl_rra_rotations()[g_ascii_strtoull(*line, &next, 10)];
        for (int i = 0; i < 9; i++)
            g_assert_cmpfloat(rotation[i], ==, (float)g_ascii_strtod(next, &next));
        compared++;
    }
    g_assert_cmpuint(compared, ==, RL_RRA_ROTATION_COUNT);
}

static void test_each(gconstpointer check) {
    rl_for_each_fixture((RlFixtureFunc)check);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_data_func("/rra/fixtures/digests", check_digests, test_each);
    g_test_add_data_func("/rra/fixtures/hits", check_hits, test_each);
    g_test_add_data_func("/rra/fixtures/replay", check_replay, test_each);
    g_test_add_func("/rra/fixtures/rotations", test_rotations);
    return g_test_run();
}

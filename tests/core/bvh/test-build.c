#include "core/bvh/build.h"
#include "core/bvh/random-scene.h"
#include "core/bvh/scene.h"
#include "support/files.h"

static RlTree *build(const RlBlas *blas, const char *hardware, unsigned threads) {
    g_autoptr(RlJob) job = rl_job_new(threads);
    g_autoptr(GError) error = NULL;
    RlTree *tree = rl_build_blas(blas, rl_hardware_find(hardware), job, job, &error);
    g_assert_no_error(error);
    return tree;
}

static void assert_inside(const RlBox *inner, const RlBox *outer) {
    for (int axis = 0; axis < 3; axis++) {
        g_assert_cmpfloat(outer->min[axis], <=, inner->min[axis]);
        g_assert_cmpfloat(outer->max[axis], >=, inner->max[axis]);
    }
}

static guint hash_item(const void *item) {
    return ((const RlLeafItem *)item)->primitive;
}

/* Each active primitive is in one leaf, and inside every box on the way to it. */
static void assert_sound(const RlTree *tree, const RlBlas *blas) {
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_item, g_int64_equal);
    for (uint32_t index = 0; index < tree->node_count; index++) {
        const RlNode *node = &tree->nodes[index];
        g_assert_cmpuint(node->count, >, 0);
        if (node->kind == RL_NODE_BOX) {
            g_assert_cmpuint(node->count, <=, tree->hardware->box_width);
            g_assert_cmpuint(node->first, >, index);
            continue;
        }
        g_assert_cmpuint(node->count, <=, tree->hardware->leaf_triangles);
        for (RlLeafItem *item = &tree->items[node->first];
             item < &tree->items[node->first + node->count]; item++) {
            g_assert_true(g_hash_table_add(seen, item));
            RlBox box =
                rl_geometry_primitive_box(rl_leaf_item_geometry(blas, *item), item->primitive);
            g_assert_false(rl_box_is_empty(&box));
            for (uint32_t above = index; above != RL_NONE; above = tree->parents[above])
                assert_inside(&box, &tree->nodes[above].box);
        }
    }
    uint32_t active = 0;
    for (uint32_t g = 0; g < blas->geometry_count; g++)
        for (uint32_t p = 0; p < blas->geometries[g].primitive_count; p++) {
            RlBox box = rl_geometry_primitive_box(&blas->geometries[g], p);
            active += !rl_box_is_empty(&box);
        }
    g_assert_cmpuint(g_hash_table_size(seen), ==, active);
}

static void assert_sound_on_all_models(const RlBlas *blas) {
    size_t count;
    const RlHardware *models = rl_hardware_all(&count);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(RlTree) tree = build(blas, models[i].name, 2);
        assert_sound(tree, blas);
    }
}

static void test_trees_are_sound(void) {
    g_autoptr(RlCapture) capture = rl_test_random_capture(1, 6, true);
    for (uint32_t i = 0; i < capture->blas_count; i++)
        assert_sound_on_all_models(capture->blases[i]);
    for (uint32_t triangles = 1; triangles < 40; triangles++) {
        g_autoptr(RlBlas) blas = rl_test_soup(triangles, triangles);
        assert_sound_on_all_models(blas);
    }
}

static void test_extreme_input_gives_a_shallow_tree(void) {
    enum { COUNT = 3000 };
    for (int kind = 0; kind < 4; kind++) {
        g_autofree float *vertices = g_new(float, (size_t)9 * COUNT);
        for (int i = 0; i < 9 * COUNT; i++) {
            int triangle = i / 9;
            float corner = i % 9 % 4 == 0 ? 1 : 0.5F,
                  growing = ldexpf(corner, triangle % 270 - 145);
            const float values[] = {7, corner, growing, triangle % 2 ? 3e38F * corner : -3e38F};
            vertices[i] = values[kind];
        }
        g_autoptr(RlBlas) blas = rl_test_blas(vertices, COUNT);
        assert_sound_on_all_models(blas);
        g_autoptr(RlTree) tree = build(blas, "rdna2", 1);
        g_assert_cmpuint(tree->max_depth, <=, kind == 2 ? 80 : 12);
    }
}

static void test_only_triangles_with_a_common_edge_pair(void) {
    g_autoptr(RlBlas) square = rl_test_square();
    g_autoptr(RlTree) paired = build(square, "rdna2", 1);
    g_assert_cmpuint(paired->leaves, ==, 1);
    g_assert_cmpuint(paired->modelled_size, ==, 256 + 128 + 64);

    square->geometries[0].vertices[9] = 0.99F;
    g_autoptr(RlTree) apart = build(square, "rdna2", 1);
    g_assert_cmpuint(apart->leaves, ==, 2);
    g_assert_cmpuint(apart->modelled_size, ==, 256 + 128 + 2 * 64);
}

static void test_any_thread_count_gives_one_tree(void) {
    g_autoptr(RlBlas) blas = rl_test_terrain(160, 3, 5);
    const char *models[] = {"rdna2", "rdna4"};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autoptr(RlTree) one = build(blas, models[i], 1);
        g_autoptr(RlTree) eight = build(blas, models[i], 8);
        assert_sound(eight, blas);
        g_assert_cmpmem(one->nodes, one->node_count * sizeof(RlNode), eight->nodes,
                        eight->node_count * sizeof(RlNode));
        g_assert_cmpmem(one->items, one->item_count * sizeof(RlLeafItem), eight->items,
                        eight->item_count * sizeof(RlLeafItem));
    }
}

static double total_area(const RlTree *tree) {
    double area = 0;
    for (uint32_t i = 0; i < tree->node_count; i++)
        area += rl_box_area(&tree->nodes[i].box);
    return area;
}

static void test_an_update_refits_the_old_tree(void) {
    g_autoptr(RlBlas) before = rl_test_soup(600, 1);
    g_autoptr(RlBlas) after = rl_test_soup(600, 2);
    g_autoptr(RlTree) old = build(before, "rdna2", 1);
    g_autoptr(RlTree) rebuilt = build(after, "rdna2", 1);
    for (uint32_t g = 0; g < after->geometry_count; g++)
        after->geometries[g].built_from = g_steal_pointer(&before->geometries[g].vertices);
    g_autoptr(RlTree) refitted = build(after, "rdna2", 1);

    assert_sound(refitted, after);
    g_assert_cmpmem(old->items, old->item_count * sizeof(RlLeafItem), refitted->items,
                    refitted->item_count * sizeof(RlLeafItem));
    g_assert_cmpmem(old->parents, old->node_count * sizeof(uint32_t), refitted->parents,
                    refitted->node_count * sizeof(uint32_t));
    g_assert_cmpfloat(total_area(refitted), >, 2 * total_area(rebuilt));
}

static void test_every_instance_with_a_reference_has_a_leaf(void) {
    g_autoptr(RlCapture) capture = rl_test_random_capture(3, 300, true);
    g_autoptr(RlScene) scene = rl_scene_build(capture, NULL, NULL, NULL);
    const RlTlas *tlas = capture->tlases[0];
    const RlTree *tree = scene->tlas_trees[0];
    g_assert_cmpuint(tlas->tally.null, >, 0);
    g_assert_cmpuint(tlas->tally.missing, >, 0);
    g_assert_cmpuint(tree->leaves, ==, 300 - tlas->tally.null);
    bool seen[300] = {0};
    for (uint32_t i = 0; i < tree->item_count; i++) {
        g_assert_false(seen[tree->items[i].instance]);
        seen[tree->items[i].instance] = true;
    }
}

static RlScene *with_first_blas(const RlScene *base, RlBlas *blas) {
    g_autoptr(RlCapture) edited = rl_capture_derive(base->capture, NULL);
    rl_blas_unref(edited->blases[0]);
    edited->blases[0] = blas;
    g_assert_true(rl_capture_finish(edited, NULL, NULL));
    return rl_scene_derive(base, edited, NULL, NULL);
}

static void test_an_edit_rebuilds_only_what_it_changes(void) {
    g_autoptr(RlCapture) capture = rl_test_random_capture(4, 20, false);
    g_autoptr(RlScene) base = rl_scene_build(capture, NULL, NULL, NULL);
    g_autoptr(RlScene) same_bounds = with_first_blas(base, rl_test_soup(200, 4));
    g_assert_true(same_bounds->blas_trees[0] != base->blas_trees[0]);
    g_assert_true(same_bounds->blas_trees[1] == base->blas_trees[1]);
    g_assert_true(same_bounds->tlas_trees[0] == base->tlas_trees[0]);
    g_autoptr(RlScene) other_bounds = with_first_blas(base, rl_test_square());
    g_assert_true(other_bounds->tlas_trees[0] != base->tlas_trees[0]);
}

static void test_a_cancelled_build_says_so(void) {
    g_autoptr(RlCapture) capture = rl_test_random_capture(4, 20, false);
    g_autoptr(RlJob) job = rl_job_new(2);
    g_autoptr(GError) error = NULL;
    rl_job_cancel(job);
    g_assert_null(rl_scene_build(capture, NULL, job, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/build/sound", test_trees_are_sound);
    g_test_add_func("/build/extreme-input", test_extreme_input_gives_a_shallow_tree);
    g_test_add_func("/build/pairs", test_only_triangles_with_a_common_edge_pair);
    g_test_add_func("/build/threads", test_any_thread_count_gives_one_tree);
    g_test_add_func("/build/refit", test_an_update_refits_the_old_tree);
    g_test_add_func("/build/instances", test_every_instance_with_a_reference_has_a_leaf);
    g_test_add_func("/build/derive", test_an_edit_rebuilds_only_what_it_changes);
    g_test_add_func("/build/cancel", test_a_cancelled_build_says_so);
    return g_test_run();
}

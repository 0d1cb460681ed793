/* Counters of a tree small enough to follow on paper. Seen from the side, with rays going down:
 *
 *   z = 5   +-------+  node 1: a box node over leaves 4 (triangle 0) and 5 (triangles 1 and 2)
 *   z = 4   |       |  node 2: a leaf from z = 3 to 4, with triangle 3
 *   z = 1   +-------+  node 3: a leaf far to the side, with triangle 4
 */
#include "core/trace/rig.h"

#define FLAT(x, z) x, 0, z, (x) + 1, 0, z, x, 1, z

static RlTree *tree_of(const RlNode *nodes, uint32_t node_count, const RlLeafItem *items,
                       uint32_t item_count) {
    RlTree *tree = rl_tree_new(node_count, item_count, NULL);
    memcpy(tree->nodes, nodes, node_count * sizeof *nodes);
    memcpy(tree->items, items, item_count * sizeof *items);
    g_assert_true(rl_tree_finish(tree, NULL));
    return tree;
}

static void give_tree(RlStructure *structure, RlTree *tree) {
    structure->driver_tree = tree;
    structure->release_driver_tree = rl_tree_unref;
}

static RlBlas *paper_blas(void) {
    static const float vertices[] = {FLAT(0, 1), FLAT(0, 2), FLAT(0.5F, 5), FLAT(0, 3), FLAT(8, 0)};
    static const RlNode nodes[] = {
        {{{0, 0, 0}, {9, 1, 5}}, 1, 3, RL_NODE_BOX},
        {{{0, 0, 1}, {1.5F, 1, 5}}, 4, 2, RL_NODE_BOX},
        {{{0, 0, 3}, {1, 1, 4}}, 3, 1, RL_NODE_TRIANGLES},
        {{{8, 0, 0}, {9, 1, 0}}, 4, 1, RL_NODE_TRIANGLES},
        {{{0, 0, 1}, {1, 1, 1}}, 0, 1, RL_NODE_TRIANGLES},
        {{{0, 0, 2}, {1.5F, 1, 5}}, 1, 2, RL_NODE_TRIANGLES},
    };
    static const RlLeafItem items[] = {{{0, 0}}, {{0, 1}}, {{0, 2}}, {{0, 3}}, {{0, 4}}};
    RlBlas *blas = rl_test_blas(vertices, 5);
    give_tree(&blas->base, tree_of(nodes, G_N_ELEMENTS(nodes), items, G_N_ELEMENTS(items)));
    return blas;
}

static void note_step(size_t ray, const RlStep *step, void *data) {
    GString *path = data;
    if (ray == 0 && step->node == 0 && step->instance == RL_NONE)
        g_string_truncate(path, 0);
    g_string_append_printf(path, step->instance == RL_NONE ? " %u" : " (%u)", step->node);
}

/* `nodes` lists those taken up, in brackets inside an instance. */
static RlHit assert_walk(Rig *rig, RlRay ray, const char *nodes, RlCounters expected) {
    g_autoptr(GString) path = g_string_new("");
    rig->options.on_step = note_step;
    rig->options.step_data = path;
    RlTraceResult result = rig_trace(rig, ray);
    g_assert_cmpstr(path->str + 1, ==, nodes);
    assert_same_results(&(RlTraceResult){result.found, result.hit, expected}, &result, 1, nodes);
    return result.hit;
}

static void test_one_level(void) {
    g_auto(Rig) rig = rig_of_instance(paper_blas(), rl_test_instance(0, 0, 0, 0));
    rig.target.is_blas = true;
    RlRay ray = rl_test_ray_down(0.25F, 0.25F);
    /* Leaf 4 is behind the hit in leaf 5, but was on the stack by then. */
    RlHit hit = assert_walk(&rig, ray, "0 1 5 4 2", (RlCounters){5, 0, 5, 4, 4, 2});
    g_assert_cmpuint(hit.primitive, ==, 3);
    g_assert_cmpuint(hit.instance, ==, RL_NONE);
    g_assert_cmpfloat(hit.t, ==, 7);

    assert_walk(&rig, rl_test_ray_down(20, 0), "0", (RlCounters){1, 0, 3, 0, 0, 0});
    assert_walk(&rig, rl_test_ray_down(8.9F, 0.9F), "0 3", (RlCounters){2, 0, 3, 1, 1, 0});
    ray.t_max = 7.5F;
    assert_walk(&rig, ray, "0 1 5 2", (RlCounters){4, 0, 5, 3, 3, 1});
    ray.t_max = 100;
    ray.flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    hit = assert_walk(&rig, ray, "0 1 5", (RlCounters){3, 0, 5, 4, 1, 1});
    g_assert_cmpuint(hit.primitive, ==, 1);
    ray.flags = RL_RAY_SKIP_TRIANGLES;
    assert_walk(&rig, ray, "0 1 5 4 2", (RlCounters){5, 0, 5, 4, 0, 0});
}

static void test_child_orders(void) {
    g_auto(Rig) rig = rig_of_instance(paper_blas(), rl_test_instance(0, 0, 0, 0));
    rig.target.is_blas = true;
    RlRay ray = rl_test_ray_down(0.25F, 0.25F);
    /* The ray crosses node 1 from 5 to 9 and node 2 from 6 to 7. After the hit at 7, leaf 4 is out
     * of reach. */
    rig.options.order = RL_ORDER_MIDPOINT;
    assert_walk(&rig, ray, "0 2 1 5", (RlCounters){4, 0, 5, 3, 3, 1});
    rig.options.order = RL_ORDER_LARGEST;
    assert_walk(&rig, ray, "0 1 5 4 2", (RlCounters){5, 0, 5, 4, 4, 2});
    ray = (RlRay){{0.25F, 0.25F, -1}, 0, {0, 0, 1}, 100, .mask = 1};
    assert_walk(&rig, ray, "0 1 5 4 2", (RlCounters){5, 0, 5, 4, 4, 2});
    rig.options.order = RL_ORDER_CLOSEST;
    assert_walk(&rig, ray, "0 1 4 5 2", (RlCounters){5, 0, 5, 4, 4, 1});
    /* From inside both boxes, the tie goes to the first child. */
    ray.origin[2] = 3.5F;
    assert_walk(&rig, ray, "0 1 5 2", (RlCounters){4, 0, 5, 3, 3, 0});
}

static void test_hidden_nodes(void) {
    g_auto(Rig) rig = rig_of_instance(paper_blas(), rl_test_instance(0, 0, 0, 0));
    rig.target.is_blas = true;
    uint64_t hidden = 1 << 2 | 1 << 5;
    rig.options.hidden = &hidden;
    RlRay ray = rl_test_ray_down(0.25F, 0.25F);
    g_assert_cmpfloat(assert_walk(&rig, ray, "0 1 4", (RlCounters){3, 0, 5, 2, 1, 1}).t, ==, 9);
    hidden = 1;
    rig.options.on_step = NULL;
    g_assert_cmpuint(rig_trace(&rig, ray).counters.loops, ==, 0);
}

/* Three instances in one place: the first is masked out, and the last is entered at node 2. */
static RlCapture *paper_capture(void) {
    static const RlNode nodes[] = {
        {{{0, 0, 0}, {9, 1, 5}}, 1, 3, RL_NODE_BOX},
        {{{0, 0, 0}, {9, 1, 5}}, 0, 1, RL_NODE_INSTANCE},
        {{{0, 0, 0}, {9, 1, 5}}, 1, 1, RL_NODE_INSTANCE},
        {{{0, 0, 3}, {1, 1, 4}}, 2, 1, RL_NODE_INSTANCE},
    };
    static const RlLeafItem items[] = {{{0, 0}}, {{1, 0}}, {{2, 2}}};
    RlBlas *blas = paper_blas();
    RlInstance instances[3];
    instances[0] = instances[1] = instances[2] = rl_test_instance(0, 0, 0, 0);
    instances[0].mask = 0;
    RlCapture *capture = rl_test_capture(&blas, 1, instances, 3);
    give_tree(&capture->tlases[0]->base, tree_of(nodes, 4, items, 3));
    return capture;
}

static void test_two_levels(void) {
    g_auto(Rig) rig = rig_new(paper_capture(), NULL);
    RlRay ray = rl_test_ray_down(0.25F, 0.25F);
    RlHit hit =
        assert_walk(&rig, ray, "0 1 2 (0) (1) (5) (4) (2) 3 (2)", (RlCounters){10, 2, 8, 7, 5, 2});
    g_assert_cmpuint(hit.instance, ==, 1); /* Of two hits at one distance, the first stays. */

    RlInstanceCost costs[3] = {0};
    const RlInstanceCost expected[3] = {
        {0}, {.loops = 5, .entries = 1}, {.loops = 1, .entries = 1}};
    RlTraceResult result;
    rl_trace_rays(rig.tracers->pdata[0], rig.target, &ray, 1,
                  &(RlTraceOptions){.instance_costs = costs}, &result);
    g_assert_cmpmem(costs, sizeof costs, expected, sizeof expected);

    ray.flags = RL_RAY_TERMINATE_ON_FIRST_HIT;
    assert_walk(&rig, ray, "0 1 2 (0) (1) (5)", (RlCounters){6, 1, 8, 7, 1, 1});
}

/* The root's frame swaps x and z, so its one child is a box around the unit square. */
static void test_a_rotated_box(void) {
    static const float rotations[][9] = {{0, 0, 1, 0, 1, 0, -1, 0, 0}};
    static const RlNode nodes[] = {{{{0, 0, -1}, {0, 1, 0}}, 1, 1, RL_NODE_BOX, .rotation = 1},
                                   {{{0, 0, -1}, {0, 1, 0}}, 0, 2, RL_NODE_TRIANGLES}};
    static const RlLeafItem items[] = {{{0, 0}}, {{0, 1}}};
    RlBlas *blas = rl_test_square();
    give_tree(&blas->base, tree_of(nodes, 2, items, 2));
    blas->base.driver_tree->rotations = rotations;
    g_auto(Rig) rig = rig_of_instance(blas, rl_test_instance(0, 0, 0, 0));
    assert_walk(&rig, rl_test_ray_down(0.7F, 0.7F), "0 1 (0) (1)", (RlCounters){4, 1, 2, 2, 2, 1});
    rig.target.is_blas = true;
    assert_walk(&rig, rl_test_ray_down(-0.7F, 0.7F), "0", (RlCounters){1, 0, 1, 0, 0, 0});
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/counters/one-level", test_one_level);
    g_test_add_func("/counters/child-orders", test_child_orders);
    g_test_add_func("/counters/hidden", test_hidden_nodes);
    g_test_add_func("/counters/two-levels", test_two_levels);
    g_test_add_func("/counters/rotated", test_a_rotated_box);
    return g_test_run();
}

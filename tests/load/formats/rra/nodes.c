/* The nodes of RT IP 1.1 and 2.0, in both drivers' variants. */
#include "load/formats/rra/handmade.h"

static void expect_box(const RlBox *box, RlBox expected) {
    g_assert_cmpmem(box, sizeof *box, &expected, sizeof expected);
}

static void test_unused_slots_are_passed_over(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_structure(true, 3, 2);
    rl_put_child(&blas, 128, 0, UINT32_MAX, (RlBox){{NAN, NAN, NAN}, {NAN, NAN, NAN}});
    rl_put_triangle(&blas, 128, 1, 1, 4);
    rl_put_triangle(&blas, 128, 3, 0, 2);
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlCapture *capture = rl_capture_of(tracer);
    g_assert_cmpstr(capture->format, ==, "RRA, RT IP 2.0 (AMD)");
    g_assert_cmphex(capture->tlases[0]->base.build.address, ==, RL_TLAS_ADDRESS);
    g_assert_cmphex(capture->blases[0]->base.build.address, ==, RL_BLAS_ADDRESS - RL_METADATA_SIZE);
    expect_box(&capture->blases[0]->base.bounds, (RlBox){{2, 0, 0}, {5, 1, 0}});
    RlTraceResult result = rl_trace_down(tracer, 4.25F, 0.25F);
    g_assert_true(result.found && result.hit.primitive == 1 && result.hit.t == 10);
    /* Both roots, the instance and one leaf. */
    g_assert_cmpuint(result.counters.loops, ==, 4);
    g_assert_cmpuint(result.counters.box_tests, ==, 3);
}

static void test_half_boxes(void) {
    RlHandmade blas = rl_handmade_structure(true, 2, 1);
    rl_put_triangle(&blas, 128, 0, 0, 0);
    blas.words[32] = rl_pointer(256, 4);
    rl_put(&blas, 256, uint32_t, UINT32_MAX, rl_pointer(RL_LEAVES, 0));
    /* -2, the smallest negative half, 0; then 1.5, the largest half, infinity. */
    rl_put(&blas, 256 + 16 + 12, uint16_t, 0xC000, 0x8001, 0, 0x3E00, 0x7BFF, 0x7C00);
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    const RlTree *tree = rl_capture_of(tracer)->blases[0]->base.driver_tree;
    g_assert_cmpstr(rl_tree_node_type_name(tree, 1), ==, "Box16");
    g_assert_cmpuint(tree->node_base + tree->node_offsets[1], ==, RL_BLAS_ADDRESS + 256);
    expect_box(&tree->nodes[2].box, (RlBox){{-2, -0x1p-24F, 0}, {1.5F, 65504, INFINITY}});
    g_assert_true(rl_trace_down(tracer, 0.25F, 0.25F).found);
}

static void test_pair_restores_the_order_of_corners(void) {
    RlHandmade blas = rl_handmade_structure(true, 3, 2);
    blas.words[RL_WORD_INFO] |= 2 << 6;
    rl_put(&blas, RL_LEAVES, float, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    /* Triangle 0 is primitive 1 with i = 2 and j = 0; triangle 1 is primitive 0 with i = 0, j = 1.
     */
    rl_put(&blas, RL_LEAVES + 48, uint32_t, 0, 1, 0, (2 | 0 << 2) | (0 | 1 << 2) << 8);
    rl_put_child(&blas, 128, 0, rl_pointer(RL_LEAVES, 1), (RlBox){{0, 0, 0}, {1, 1, 0}});
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    const float expected[] = {0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0};
    g_assert_cmpmem(rl_capture_of(tracer)->blases[0]->geometries[0].vertices, sizeof expected,
                    expected, sizeof expected);
    g_assert_cmpuint(rl_trace_down(tracer, 0.25F, 0.25F).hit.primitive, ==, 1);
    g_assert_cmpuint(rl_trace_down(tracer, 0.75F, 0.75F).counters.triangle_tests, ==, 2);
}

static void test_split_triangle_counts_once(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    blas.words[RL_WORD_INFO] |= 1 << 11;
    blas.words[RL_WORD_PRIMITIVES] = blas.words[RL_WORD_LEAVES] = 2;
    memcpy(&blas.words[(RL_LEAVES + 64) / 4], &blas.words[RL_LEAVES / 4], 64);
    rl_put_child(&blas, 128, 0, rl_pointer(RL_LEAVES, 0), (RlBox){{0, 0, 0}, {0.5F, 1, 0}});
    rl_put_child(&blas, 128, 1, rl_pointer(RL_LEAVES + 64, 0), (RlBox){{0.5F, 0, 0}, {1, 0.5F, 0}});
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    g_assert_cmpuint(rl_capture_of(tracer)->tlases[0]->tally.triangles, ==, 1);
    g_assert_cmpuint(rl_capture_of(tracer)->blases[0]->base.driver_tree->leaves, ==, 2);
    g_assert_true(rl_trace_down(tracer, 0.75F, 0.1F).found);
}

static void test_procedural_index_in_either_place(void) {
    RlHandmade blas = rl_handmade_structure(true, 3, 3);
    blas.words[RL_WORD_GEOMETRY_TYPE] = 1;
    for (uint32_t i = 0; i < 2; i++) {
        RlBox box = {{(float)i * 2, 0, 0}, {(float)i * 2 + 1, 1, 3}};
        memcpy(&blas.words[(RL_LEAVES + 64 * i) / 4], &box, sizeof box);
        rl_put(&blas, RL_LEAVES + 64 * i + 52 + 4 * i, uint32_t, i + 1);
        rl_put_child(&blas, 128, i, rl_pointer(RL_LEAVES + 64 * i, 7), box);
    }
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    RlTraceResult first = rl_trace_down(tracer, 0.5F, 0.5F),
                  second = rl_trace_down(tracer, 2.5F, 0.5F);
    g_assert_true(first.hit.procedural && first.hit.primitive == 1 && first.hit.t == 7);
    g_assert_true(second.hit.procedural && second.hit.primitive == 2);
    RlBox inactive = rl_geometry_primitive_box(&rl_capture_of(tracer)->blases[0]->geometries[0], 0);
    g_assert_true(rl_box_is_empty(&inactive));
}

static void test_instance_states(void) {
    RlHandmade tlas = rl_handmade_structure(false, 3, 5), blas = rl_handmade_blas();
    for (uint32_t i = 0; i < 4; i++)
        rl_put_instance(&tlas, RL_LEAVES + 128 * i, i, (float)i * 2);
    for (uint32_t i = 0; i < 3; i++)
        rl_put_child(&tlas, 128, i, rl_pointer(RL_LEAVES + 128 * i, 6), (RlBox){{0}, {9, 1, 0}});
    rl_put(&tlas, RL_LEAVES + 48, uint32_t, 0x0F123456, 0x0A654321, RL_BLAS_ADDRESS / 8,
           0x80800000);
    rl_put(&tlas, RL_LEAVES + 128 + 56, uint32_t, 0x9000); /* No such BLAS. */
    rl_put(&tlas, RL_LEAVES + 256 + 48, uint32_t, 0);      /* Mask 0. */
    rl_put(&tlas, RL_LEAVES + 384 + 56, uint32_t, 0);      /* Null; and the last slot is zeros. */
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlTlas *loaded = rl_capture_of(tracer)->tlases[0];
    const RlInstanceState states[] = {RL_STATE_ACTIVE, RL_STATE_MISSING_BLAS, RL_STATE_MASK_ZERO,
                                      RL_STATE_NULL, RL_STATE_DROPPED};
    g_assert_cmpuint(loaded->instance_count, ==, 5);
    for (size_t i = 0; i < 5; i++)
        g_assert_cmpint(rl_instance_state(&loaded->instances[i]), ==, states[i]);
    const RlInstance *first = &loaded->instances[0];
    g_assert_true(first->mask == 0x0F && first->custom_index == 0x123456 &&
                  first->hit_group == 0x654321);
    g_assert_cmpuint(first->flags, ==, RL_INSTANCE_FLIP_FACING | RL_INSTANCE_FORCE_NO_OPAQUE);
    g_assert_cmphex(loaded->instances[1].blas_address, ==, 0x48000);
    g_assert_cmpuint(loaded->tally.instances, ==, 3);
    g_assert_false(rl_trace_down(tracer, 4.25F, 0.25F).found);
}

static void test_compacted_tlas_has_no_spare_slots(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_blas();
    tlas.words[RL_WORD_PRIMITIVES] = tlas.words[RL_WORD_GEOMETRIES] = 100;
    rl_put(&tlas, 44, uint32_t, RL_LEAVES + 128);
    rl_put(&tlas, 100, uint32_t, 1);
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    g_assert_cmpuint(rl_capture_of(tracer)->tlases[0]->tally.dropped, ==, 99);
    g_assert_true(rl_trace_down(tracer, 0.25F, 0.25F).found);
}

static void test_radv_variant(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_structure(true, 2, 1);
    tlas.radv = blas.radv = true;
    tlas.words[RL_WORD_LEVEL] = 2;
    blas.address |= UINT64_C(0x01FF8000) << 32;
    rl_put_triangle(&blas, 128, 0, 2, 0); /* Its table counts only the active triangle. */
    /* Force opaque and no culling; the entry is 0; index 3 follows instances that it left out. */
    rl_put(&tlas, RL_LEAVES + 52, uint32_t, 0xE0000000, (uint32_t)(blas.address >> 3),
           (uint32_t)(blas.address >> 35), 3, 0, 128);
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlCapture *capture = rl_capture_of(tracer);
    g_assert_cmpstr(capture->format, ==, "RRA, RT IP 1.1 (RADV)");
    g_assert_cmpuint(capture->tlases[0]->instances[3].flags, ==,
                     RL_INSTANCE_FORCE_OPAQUE | RL_INSTANCE_CULL_DISABLE);
    g_assert_true(capture->tlases[0]->tally.instances == 1 &&
                  capture->tlases[0]->tally.dropped == 0);
    RlTraceResult result = rl_trace_down(tracer, 0.25F, 0.25F);
    g_assert_true(result.found && result.hit.instance == 3 && result.hit.primitive == 2);
}

static void test_root_without_children_is_empty(void) {
    RlHandmade tlas = rl_handmade_tlas(), blas = rl_handmade_structure(true, 3, 0);
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    g_assert_true(rl_capture_of(tracer)->blases[0]->empty);
    g_assert_false(rl_trace_down(tracer, 0.25F, 0.25F).found);
}

static void test_rebraided(gconstpointer fused) {
    RlHandmade tlas = rl_handmade_structure(false, 3, 4), blas = rl_handmade_structure(true, 3, 2);
    tlas.words[RL_WORD_INFO] |= 1 << 12 | (fused ? 1 << 13 : 0);
    tlas.words[RL_WORD_GEOMETRIES] = 1;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t inner = 256 + 128 * i, leaf = RL_LEAVES + (fused ? 256 : 128) * i;
        float x = (float)i * 4;
        rl_put_child(&blas, 128, i, rl_pointer(inner, 5), (RlBox){{x, 0, 0}, {x + 1, 1, 0}});
        rl_put_triangle(&blas, inner, 0, i, x);
        rl_put_instance(&tlas, leaf, 0, 10);
        rl_put(&tlas, leaf + 68, uint32_t, rl_pointer(inner, 5));
        if (fused)
            memcpy(&tlas.words[leaf / 4 + 32], &blas.words[inner / 4], 128);
        rl_put_child(&tlas, 128, i, rl_pointer(leaf, 6), (RlBox){{10, 0, 0}, {15, 1, 0}});
    }
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlTlas *loaded = rl_capture_of(tracer)->tlases[0];
    g_assert_true(loaded->tally.instances == 1 && loaded->tally.triangles == 2);
    g_assert_cmpuint(loaded->tally.dropped + loaded->tally.null, ==, 0);
    g_assert_cmpstr(rl_tree_node_type_name(loaded->base.driver_tree, 1), ==,
                    fused ? "Instance (fused)" : "Instance");
    /* Both leaves are entered, each below the BLAS's root, so the triangle is tested once. */
    RlTraceResult result = rl_trace_down(tracer, 14.25F, 0.25F);
    g_assert_true(result.found && result.hit.primitive == 1);
    g_assert_cmpuint(result.counters.instances, ==, 2);
    g_assert_cmpuint(result.counters.triangle_tests, ==, 1);
    g_assert_cmpuint(result.counters.loops, ==, 6);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/nodes/unused-slots", test_unused_slots_are_passed_over);
    g_test_add_func("/rra/nodes/half-boxes", test_half_boxes);
    g_test_add_func("/rra/nodes/pair", test_pair_restores_the_order_of_corners);
    g_test_add_func("/rra/nodes/split-triangle", test_split_triangle_counts_once);
    g_test_add_func("/rra/nodes/procedural", test_procedural_index_in_either_place);
    g_test_add_func("/rra/nodes/instance-states", test_instance_states);
    g_test_add_func("/rra/nodes/compacted-tlas", test_compacted_tlas_has_no_spare_slots);
    g_test_add_func("/rra/nodes/radv", test_radv_variant);
    g_test_add_func("/rra/nodes/childless-root", test_root_without_children_is_empty);
    g_test_add_data_func("/rra/nodes/rebraided", NULL, test_rebraided);
    g_test_add_data_func("/rra/nodes/rebraided-and-fused", "fused", test_rebraided);
    return g_test_run();
}

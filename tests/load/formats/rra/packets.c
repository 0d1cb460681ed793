/* The nodes of RT IP 3.1: quantized and oriented boxes, primitive packets and instances. */
#include "load/formats/rra/handmade.h"

typedef struct {
    uint32_t *words;
    unsigned position;
} Bits;

static void put_bits(Bits *bits, unsigned width, uint32_t value) {
    for (unsigned i = 0; i < width; i++, bits->position++)
        bits->words[bits->position / 32] |= (value >> i & 1) << bits->position % 32;
}

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

enum { MIDDLE = 600 };

/* Triangle t is primitive `first` + t of geometry 0, where `first` is a multiple of 4: the later
 * indices have 2 bits, and borrow the rest. */
static Bits begin_packet(RlHandmade *blas, uint32_t offset, uint32_t pairs, uint32_t first) {
    Bits bits = {&blas->words[offset / 4], MIDDLE};
    put_bits(&bits, 8, first);
    for (uint32_t t = 1; t < 2 * pairs; t++)
        put_bits(&bits, 2, t);
    bits.position = 20;
    put_bits(&bits, 8, 1);
    put_bits(&bits, 4, pairs - 1);
    put_bits(&bits, 20, 8 | 2 << 5 | MIDDLE << 10);
    return bits;
}

/* Vertices k and k + 1 are (x + k / 2, 2, 3) and (x + k / 2, 3, 3), for even k below 6; x is from
 * 8 to 13. Each coordinate has 20 low zeros; x and y keep 3 bits, and z 1. */
static void put_strip(RlHandmade *blas, uint32_t offset, uint32_t pairs, uint32_t first, float x) {
    Bits bits = begin_packet(blas, offset, pairs, first);
    bits.words[0] |= 2 | 2 << 5 | 0 << 10 | 20 << 15;
    put_bits(&bits, 9, bits_of(8) >> 23);
    put_bits(&bits, 9, bits_of(2) >> 23);
    put_bits(&bits, 11, bits_of(3) >> 21);
    for (uint32_t column = 0; column < 3; column++)
        for (uint32_t row = 0; row < 2; row++) {
            put_bits(&bits, 3, bits_of(x + (float)column) >> 20);
            put_bits(&bits, 3, bits_of(2 + (float)row) >> 20);
            put_bits(&bits, 1, 0);
        }
}

/* Vertex numbers as hexadecimal digits, the first corner lowest. */
static void put_pair(RlHandmade *blas, uint32_t offset, uint32_t pair, uint32_t first,
                     uint32_t second, bool last) {
    Bits bits = {&blas->words[offset / 4], 1024 - 29 * (pair + 1)};
    put_bits(&bits, 29, last | second << 3 | first << 17);
}

static RlHandmade strip_blas(void) {
    RlHandmade blas = rl_handmade_structure(true, 6, 8);
    put_strip(&blas, RL_LEAVES, 2, 0, 8);
    put_pair(&blas, RL_LEAVES, 0, 0x120, 0x132, true);
    put_pair(&blas, RL_LEAVES, 1, 0x342, 0x354, false);
    put_strip(&blas, RL_LEAVES + 128, 1, 4, 10);
    put_pair(&blas, RL_LEAVES + 128, 0, 0x120, 0, true);
    /* Two leaves start in one packet; the second runs on into the next. */
    rl_put_wide_box(&blas, 128, 256, RL_LEAVES, 1);
    rl_put_wide_child(&blas, 128, 0, 0, 0, (uint32_t[]){7, 1, 2, 7, 1, 2});
    rl_put_wide_child(&blas, 128, 1, 1, 2, (uint32_t[]){8, 1, 2, 9, 1, 2});
    return blas;
}

static void test_triangle_packets(void) {
    RlHandmade blas = strip_blas();
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    const RlBlas *loaded = rl_capture_of(tracer)->blases[0];
    const RlTree *tree = loaded->base.driver_tree;
    g_assert_cmpstr(rl_capture_of(tracer)->format, ==, "RRA, RT IP 3.1 (AMD)");
    g_assert_true(tree->node_count == 3 && tree->nodes[1].count == 2 && tree->nodes[2].count == 3);
    const RlBox box = {{9, 2, 3}, {11, 3, 4}};
    g_assert_cmpmem(&tree->nodes[2].box, sizeof box, &box, sizeof box);
    const float fourth[] = {10, 2, 3, 10, 3, 3, 9, 3, 3};
    g_assert_cmpmem(loaded->geometries[0].vertices + 27, sizeof fourth, fourth, sizeof fourth);
    const float xs[] = {8.1F, 8.9F, 9.1F, 9.9F, 10.1F};
    for (uint32_t i = 0; i < 5; i++) {
        RlTraceResult result = rl_trace_down(tracer, xs[i], 2.5F);
        g_assert_true(result.found && result.hit.t == 7 && result.hit.front_face);
        g_assert_cmpuint(result.hit.primitive, ==, i);
    }
    g_assert_false(rl_trace_down(tracer, 10.9F, 2.5F).found);
}

static void test_oriented_box(void) {
    RlHandmade blas = strip_blas();
    /* Rotation 22 is a quarter turn about z, from (x, y) to (-y, x). The origin is -4. */
    rl_put_wide_box(&blas, 256, 384, RL_LEAVES, -4);
    rl_put(&blas, 256 + 28, uint32_t, 22);
    rl_put_wide_child(&blas, 256, 0, 0, 0, (uint32_t[]){1, 12, 7, 1, 12, 7});
    rl_put_wide_child(&blas, 128, 0, 5, 1, (uint32_t[]){0, 0, 0, 20, 20, 20});
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    const RlTree *tree = rl_capture_of(tracer)->blases[0]->base.driver_tree;
    g_assert_cmpstr(rl_tree_node_type_name(tree, 1), ==, "Box (oriented)");
    g_assert_true(rl_trace_down(tracer, 8.1F, 2.5F).found);
    /* Beside the turned box, the root and the oriented node are all that a ray takes up. */
    g_assert_cmpuint(rl_trace_down(tracer, 7.5F, 2.5F).counters.loops, ==, 2);
}

static void test_rotated_root_has_true_bounds(void) {
    RlHandmade blas = strip_blas();
    rl_put_wide_box(&blas, 128, 256, RL_LEAVES, -4);
    rl_put(&blas, 128 + 28, uint32_t, 22);
    rl_put_wide_child(&blas, 128, 0, 0, 0, (uint32_t[]){1, 12, 7, 1, 12, 7});
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    const RlBox box = {{8, 2, 3}, {9, 3, 3}};
    g_assert_cmpmem(&rl_capture_of(tracer)->blases[0]->base.bounds, sizeof box, &box, sizeof box);
    g_assert_true(rl_trace_down(tracer, 8.1F, 2.5F).found);
}

static void test_eight_procedural_children(void) {
    RlHandmade blas = rl_handmade_structure(true, 6, 32);
    blas.words[RL_WORD_GEOMETRY_TYPE] = 1;
    rl_put_wide_box(&blas, 128, 256, RL_LEAVES, 0);
    for (uint32_t i = 0; i < 8; i++) {
        Bits bits = begin_packet(&blas, RL_LEAVES + 128 * i, 1, 4 * i);
        const float box[] = {(float)i, 0, 0, (float)i + 0.5F, 1, 1};
        for (size_t k = 0; k < 6; k++)
            put_bits(&bits, 32, bits_of(box[k]));
        put_pair(&blas, RL_LEAVES + 128 * i, 0, 0xFF, 0, true);
        rl_put_wide_child(&blas, 128, i, 0, 1, (uint32_t[]){i, 0, 0, i, 0, 0});
    }
    g_autoptr(RlTracer) tracer = rl_handmade_open(NULL, &blas);
    RlTraceResult result = rl_trace_down(tracer, 7.25F, 0.5F);
    g_assert_true(result.hit.procedural && result.hit.primitive == 28 && result.hit.t == 9);
    g_assert_cmpuint(result.counters.box_tests, ==, 8);
    g_assert_false(rl_trace_down(tracer, 7.75F, 0.5F).found);
}

/* An instance node, and a record, that move the BLAS along x. */
static void put_instance_node(RlHandmade *tlas, uint32_t slot, float x) {
    rl_put(tlas, RL_LEAVES + 128 * slot, float, 1, 0, 0, -x, 0, 1, 0, 0, 0, 0, 1, 0);
    rl_put(tlas, RL_LEAVES + 128 * slot + 48, uint32_t, RL_BLAS_ADDRESS / 8, 0, 0, 0xFF000000);
}

static void put_record(RlHandmade *tlas, uint32_t number, uint32_t index, float x) {
    rl_put(tlas, RL_TABLE + 64 * number, uint32_t, index, 0, 12);
    rl_put(tlas, RL_TABLE + 64 * number + 16, float, 1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, 0);
}

static void test_instance(gconstpointer radv) {
    RlHandmade tlas = rl_handmade_structure(false, 6, 2), blas = strip_blas();
    tlas.radv = blas.radv = radv != NULL;
    rl_put_wide_box(&tlas, 128, 256, RL_LEAVES, 0);
    for (uint32_t i = 0; i < 2; i++) {
        rl_put_wide_child(&tlas, 128, i, 6, 1, (uint32_t[]){0, 0, 0, 200, 9, 9});
        put_instance_node(&tlas, i, (float)i * 100);
        put_record(&tlas, i, 1 - i, (float)i * 100);
        /* Bit 57 of the pointer flips facing. */
        rl_put(&tlas, RL_LEAVES + 128 * i + 48, uint32_t, RL_BLAS_ADDRESS / 8, 1 << 25, 0,
               0x7F000005);
        rl_put(&tlas, RL_TABLE + 64 * i + 4, uint32_t, 42 | (radv ? 0 : 2 << 24));
    }
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlInstance *instance = &rl_capture_of(tracer)->tlases[0]->instances[0];
    g_assert_true(instance->mask == 0x7F && instance->hit_group == 5 &&
                  instance->custom_index == 42);
    g_assert_cmpuint(instance->flags, ==, RL_INSTANCE_FLIP_FACING);
    RlTraceResult result = rl_trace_down(tracer, 108.1F, 2.5F);
    g_assert_true(result.found && result.hit.instance == 0 && !result.hit.front_face);
}

/* The root has a box with two instances, and then an instance. The root's own is stored first.
 * Instance i is moved by 100 i, and `order` lists the instances as their records come. */
static RlHandmade boxes_first_tlas(bool radv, const uint32_t order[3]) {
    RlHandmade tlas = rl_handmade_structure(false, 6, 3);
    tlas.radv = radv;
    rl_put_wide_box(&tlas, 128, 256, RL_LEAVES, 0);
    rl_put_wide_child(&tlas, 128, 0, 5, 1, (uint32_t[]){100, 0, 0, 220, 9, 9});
    rl_put_wide_child(&tlas, 128, 1, 6, 1, (uint32_t[]){0, 0, 0, 20, 9, 9});
    rl_put_wide_box(&tlas, 256, 384, RL_LEAVES + 128, 0);
    rl_put_wide_child(&tlas, 256, 0, 6, 1, (uint32_t[]){100, 0, 0, 120, 9, 9});
    rl_put_wide_child(&tlas, 256, 1, 6, 1, (uint32_t[]){200, 0, 0, 220, 9, 9});
    for (uint32_t i = 0; i < 3; i++) {
        put_instance_node(&tlas, i, (float)i * 100);
        put_record(&tlas, i, order[i], (float)order[i] * 100);
    }
    return tlas;
}

static const uint32_t by_address[] = {0, 1, 2}, depth_first[] = {1, 2, 0}, neither[] = {2, 1, 0};

static void test_record_order(gconstpointer order) {
    RlHandmade tlas = boxes_first_tlas(true, order), blas = strip_blas();
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    for (uint32_t i = 0; i < 3; i++) {
        RlTraceResult result = rl_trace_down(tracer, (float)i * 100 + 8.1F, 2.5F);
        g_assert_true(result.found);
        g_assert_cmpuint(result.hit.instance, ==, i);
    }
}

static void test_records_of_other_nodes(void) {
    for (int radv = 0; radv < 2; radv++) {
        RlHandmade tlas = boxes_first_tlas(radv, radv ? neither : depth_first), blas = strip_blas();
        g_autofree char *path = rl_handmade_finish(rl_handmade_begin(&tlas, &blas));
        g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
        g_assert_true(rl_capture_of(tracer)->tlases[0]->base.damaged);
        rl_assert_contains((char *)rl_capture_of(tracer)->warnings->pdata[0],
                           "and its record have different transforms");
    }
}

/* Programs hide an instance by scaling it to nothing, and the driver's inverse is then NaN. */
static void test_record_with_no_inverse(void) {
    RlHandmade tlas = boxes_first_tlas(true, depth_first), blas = strip_blas();
    rl_put(&tlas, RL_LEAVES, float, NAN, NAN, NAN, NAN);
    rl_put(&tlas, RL_TABLE + 2 * 64 + 16, float, 0);
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    g_assert_cmpuint(rl_trace_down(tracer, 208.1F, 2.5F).hit.instance, ==, 2);
}

static void test_rebraided(void) {
    RlHandmade tlas = rl_handmade_structure(false, 6, 2), blas = rl_handmade_structure(true, 6, 8);
    tlas.words[RL_WORD_INFO] |= 1 << 12;
    tlas.words[RL_WORD_GEOMETRIES] = 1;
    /* The BLAS's root has a box, which is node 2, and a packet, which is node 4. */
    rl_put_wide_box(&blas, 128, 256, RL_LEAVES, 0);
    rl_put_wide_child(&blas, 128, 0, 5, 1, (uint32_t[]){10, 2, 2, 10, 2, 3});
    rl_put_wide_child(&blas, 128, 1, 0, 1, (uint32_t[]){8, 2, 2, 8, 2, 3});
    rl_put_wide_box(&blas, 256, 384, RL_LEAVES + 128, 0);
    rl_put_wide_child(&blas, 256, 0, 0, 1, (uint32_t[]){10, 2, 2, 10, 2, 3});
    rl_put_wide_box(&tlas, 128, 256, RL_LEAVES, 0);
    for (uint32_t i = 0; i < 2; i++) {
        put_strip(&blas, RL_LEAVES + 128 * i, 1, 4 * i, 8 + 2 * (float)i);
        put_pair(&blas, RL_LEAVES + 128 * i, 0, 0x120, 0, true);
        rl_put_wide_child(&tlas, 128, i, 6, 1, (uint32_t[]){0, 0, 0, 20, 9, 9});
        put_instance_node(&tlas, i, 0);
        put_record(&tlas, i, 0, 0);
        rl_put(&tlas, RL_LEAVES + 128 * i + 88, uint32_t, i ? 2U << 24 : 4U << 24 | 1U << 28);
    }
    g_autoptr(RlTracer) tracer = rl_handmade_open(&tlas, &blas);
    const RlLeafItem *items = ((RlTree *)rl_capture_of(tracer)->tlases[0]->base.driver_tree)->items;
    g_assert_true(items[0].entry == 2 && items[1].entry == 1);
    RlTraceResult result = rl_trace_down(tracer, 8.1F, 2.5F);
    g_assert_true(result.found && result.counters.instances == 2);
    /* From the root, each of the two nodes would test the triangle. */
    g_assert_cmpuint(result.counters.triangle_tests, ==, 1);
}

static void expect_lost(const RlHandmade *blas, const char *cause) {
    g_autofree char *path = rl_handmade_finish(rl_handmade_begin(NULL, blas));
    g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
    g_assert_true(rl_capture_of(tracer)->blases[0]->base.damaged);
    rl_assert_contains((char *)rl_capture_of(tracer)->warnings->pdata[0], cause);
}

static void test_bad_packets(void) {
    RlHandmade blas = strip_blas();
    blas.words[RL_LEAVES / 4] |= 31; /* With the trailing zeros, x is wider than a float. */
    expect_lost(&blas, "do not fit");
    blas = strip_blas();
    blas.words[RL_LEAVES / 4] |= 1U << 31;
    expect_lost(&blas, "vertex format 1, and only 0 (float) is supported");
    blas = strip_blas();
    blas.words[(RL_LEAVES + 128) / 4 + 31] &= ~8U; /* The last leaf never ends. */
    expect_lost(&blas, "BLAS 0");
    blas = strip_blas();
    rl_put(&blas, 128 + 28, uint32_t, 104);
    expect_lost(&blas, "rotation 104");
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/packets/triangles", test_triangle_packets);
    g_test_add_func("/rra/packets/oriented-box", test_oriented_box);
    g_test_add_func("/rra/packets/rotated-root", test_rotated_root_has_true_bounds);
    g_test_add_func("/rra/packets/procedural", test_eight_procedural_children);
    g_test_add_data_func("/rra/packets/instance", NULL, test_instance);
    g_test_add_data_func("/rra/packets/radv-instance", "radv", test_instance);
    g_test_add_data_func("/rra/packets/records-depth-first", depth_first, test_record_order);
    g_test_add_data_func("/rra/packets/records-by-address", by_address, test_record_order);
    g_test_add_func("/rra/packets/records-of-other-nodes", test_records_of_other_nodes);
    g_test_add_func("/rra/packets/record-with-no-inverse", test_record_with_no_inverse);
    g_test_add_func("/rra/packets/rebraided", test_rebraided);
    g_test_add_func("/rra/packets/bad", test_bad_packets);
    return g_test_run();
}

/* What the releases of Mesa RADV write in their own way. */
#include "load/formats/rra/handmade.h"
#include "support/cli-json.h"

enum { FLAGS_WORD = (RL_LEAVES + 52) / 4, MESA_22_3 = 0, MESA_25_0 = 8 << 16 };

typedef struct {
    RlHandmade tlas, blas;
} Frame;

/* Instances and rays name a structure by its real address plus 128, and by its real address. Old
 * releases give that as the base address; new ones move the base back by the parent links. */
static Frame radv_frame(uint32_t version, uint32_t level, bool moved_base) {
    Frame frame = {rl_handmade_tlas(), rl_handmade_blas()};
    frame.tlas.radv = frame.blas.radv = true;
    frame.tlas.words[RL_WORD_VERSION] = frame.blas.words[RL_WORD_VERSION] = version;
    frame.tlas.words[RL_WORD_LEVEL] = frame.blas.words[RL_WORD_LEVEL] = level;
    frame.tlas.address += moved_base ? 128 : RL_METADATA_SIZE;
    frame.blas.address += moved_base ? 0 : RL_METADATA_SIZE - 128;
    return frame;
}

/* One ray that hits after three any-hit calls, with the verdicts that RADV always writes. */
static char *write_frame(const Frame *frame) {
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(uint32_t));
    rl_token_begin(tokens, 0, 0, 0, 0, RL_NONE);
    for (uint32_t i = 0; i < 3; i++)
        rl_token(tokens, 0, 6, i == 2 ? 2 : 0, NULL, 0);
    rl_token_end(tokens, 0, true, 5);
    RlRdfWriter *writer = rl_handmade_begin(&frame->tlas, &frame->blas);
    rl_handmade_add_dispatch(writer, (RlHandmadeDispatch){1, 1}, tokens);
    return rl_handmade_finish(writer);
}

static void test_no_level(void) {
    for (int moved_base = 0; moved_base < 2; moved_base++) {
        Frame frame = radv_frame(MESA_25_0, 0, moved_base);
        g_autofree char *path = write_frame(&frame);
        g_autoptr(RlTracer) tracer = rl_open_tracer(path, NULL);
        g_assert_cmpstr(rl_capture_of(tracer)->format, ==, "RRA, RT IP 1.1 (RADV)");
        g_assert_cmpuint(rl_capture_of(tracer)->warnings->len, ==, 0);
        g_assert_true(rl_trace_down(tracer, 0.25F, 0.25F).found);
        g_autoptr(cJSON) rays = rl_cli_json("list", path, "rays");
        g_assert_cmpfloat(rl_number_at(cJSON_GetArrayItem(rays, 0), "tlas"), ==, 0);
    }
}

static void test_instance_flags(void) {
    static const struct {
        uint32_t version, stored, flags;
    } cases[] = {
        {MESA_22_3, 0, 0},
        {MESA_22_3, 0x05, RL_INSTANCE_FORCE_OPAQUE | RL_INSTANCE_CULL_DISABLE},
        {MESA_22_3, 0x40, 0},
        {MESA_25_0, 0x40, 0},
        {MESA_25_0, 0xE0, RL_INSTANCE_FORCE_OPAQUE | RL_INSTANCE_CULL_DISABLE},
        {MESA_25_0, 0, RL_INSTANCE_FORCE_NO_OPAQUE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Frame frame = radv_frame(cases[i].version, 0, false);
        frame.tlas.words[FLAGS_WORD] = cases[i].stored << 24;
        g_autoptr(RlTracer) tracer = rl_handmade_open(&frame.tlas, &frame.blas);
        g_assert_cmpuint(rl_capture_of(tracer)->tlases[0]->instances[0].flags, ==, cases[i].flags);
    }
}

static void test_inactive_instances_are_counted(void) {
    Frame frame = radv_frame(MESA_22_3, 0, false);
    frame.tlas.words[RL_WORD_PRIMITIVES] = frame.tlas.words[RL_WORD_PRIMITIVES + 1] = 1000;
    frame.tlas.words[RL_WORD_LEAVES] = 1000;
    g_autoptr(RlTracer) tracer = rl_handmade_open(&frame.tlas, &frame.blas);
    g_assert_cmpuint(rl_capture_of(tracer)->tlases[0]->tally.dropped, ==, 999);
    g_assert_true(rl_trace_down(tracer, 0.25F, 0.25F).found);
}

static void expect_unknown_rejections(const char *path) {
    g_autoptr(cJSON) rays = rl_cli_json("list", path, "rays");
    const cJSON *ray = cJSON_GetArrayItem(rays, 0);
    g_assert_cmpfloat(rl_number_at(ray, "any_hit_calls"), ==, 3);
    g_assert_true(cJSON_IsNull(cJSON_GetObjectItem(ray, "any_hit_rejections")));
}

static void test_rejections_are_unknown(gconstpointer export_name) {
    Frame frame = radv_frame(MESA_25_0, 2, true);
    g_autofree char *path = write_frame(&frame), *exported = rl_test_path(export_name);
    expect_unknown_rejections(path);
    g_free(rl_cli_output("export", path, "-o", exported));
    expect_unknown_rejections(exported);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/rra/radv/no-level", test_no_level);
    g_test_add_func("/rra/radv/instance-flags", test_instance_flags);
    g_test_add_func("/rra/radv/inactive-instances", test_inactive_instances_are_counted);
    g_test_add_data_func("/rra/radv/rejections-in-rra", "out.rra", test_rejections_are_unknown);
    g_test_add_data_func("/rra/radv/rejections-in-rlcap", "out.rlcap", test_rejections_are_unknown);
    return g_test_run();
}

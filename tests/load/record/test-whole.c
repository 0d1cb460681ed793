/* `record` with the real layer, driver and analyzer. This program is also the one recorded. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <string.h>

enum { PROGRAM_STATUS = 3 };

static int draw(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_preferring_queries(gpu);
    g_print("%u hits\n", tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL)));
    gpu_close(gpu);
    return PROGRAM_STATUS;
}

/* Four dispatches. In the run without rays, `change` alters the last three or adds a fifth. */
static int draw_four(const char *change) {
    bool timed = g_getenv("RAYLENS_NO_RAYS"), altered = timed && g_str_equal(change, "alter");
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_preferring_queries(gpu);
    Structure tlas = gpu_wall_scene(gpu, 3, NULL);
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&tracer, commands, tlas, 8, 8, 1);
    if (altered) {
        Tracer pipeline = tracer_new(gpu);
        VkDeviceAddress size = gpu_buffer(gpu, (uint32_t[]){8, 8, 1}, 3 * sizeof(uint32_t)).address;
        PFN_vkCmdTraceRaysIndirectKHR trace = VK(gpu, CmdTraceRaysIndirectKHR);
        tracer_bind(&pipeline, commands, tlas);
        trace(commands, &pipeline.raygen, &pipeline.miss, &pipeline.hit, &pipeline.callable, size);
    } else {
        tracer_cmd(&tracer, commands, tlas, 8, 8, 1);
    }
    tracer_cmd(&tracer, commands, tlas, 8, altered ? 4 : 8, 1);
    gpu_begin_label(gpu, commands, altered ? "Other" : "Shadows");
    tracer_cmd(&tracer, commands, tlas, 8, 8, 1);
    gpu_end_label(gpu, commands);
    if (timed && g_str_equal(change, "add"))
        tracer_cmd(&tracer, commands, tlas, 8, 8, 1);
    gpu_run(gpu, commands);
    gpu_close(gpu);
    if (timed) {
        /* The test compares times with this capture, which `record` is about to remove. */
        g_autoptr(RlCapture) capture =
            rl_capture_load(g_getenv("RAYLENS_OUTPUT"), RL_LOAD_FULL, NULL, NULL);
        g_print("%s", g_getenv("RAYLENS_OUTPUT"));
        for (uint32_t i = 0; i < capture->dispatch_count; i++)
            g_print("\n%" G_GUINT64_FORMAT, capture->dispatches[i].gpu_time_ns);
    }
    return 0;
}

static int draw_twice(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_preferring_queries(gpu);
    Structure tlas = gpu_wall_scene(gpu, 3, NULL);
    for (int frame = 0; frame < 2; frame++) {
        tracer_run(&tracer, tlas);
        gpu_present(gpu);
    }
    gpu_close(gpu);
    return 0;
}

/* Three frames of different widths, of which only the second traces rays. */
static int draw_sometimes(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    tracer_add_pipeline(&tracer, "idle.rgen.spv");
    Structure tlas = gpu_wall_scene(gpu, 3, NULL);
    for (uint32_t frame = 1; frame <= 3; frame++) {
        VkCommandBuffer commands = gpu_begin(gpu);
        tracer_cmd(&tracer, commands, tlas, 4 * frame, 1, frame == 2 ? 2 : 1);
        gpu_run(gpu, commands);
        gpu_present(gpu);
    }
    gpu_close(gpu);
    return 0;
}

static void choose_driver(void) {
    g_autofree char *cache = rl_test_build_path("tests/capture/layer/shader-cache");
    g_setenv("MESA_SHADER_CACHE_DIR", cache, false);
    g_setenv("VK_DRIVER_FILES", g_getenv("RL_TEST_VULKAN_DRIVER"), true);
}

static RlTestRun record_self(const char *option, const char *program) {
    choose_driver();
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *output = rl_test_path("times.rlcap");
    RlTestRun run = rl_test_cli("record", "-o", output, "--ray-buffer", "1", option, "--", self,
                                "--program", program);
    g_assert_cmpint(run.status, ==, 0);
    return run;
}

static void test_originals_are_timed(void) {
    static const struct {
        const char *change;
        unsigned timed;
        const char *warning;
    } cases[] = {
        {"none", 4, NULL},
        {"alter", 1, "(3 of 4) are unknown: dispatch 1 had another call"},
        {"add", 0, "5 in the timed run and 4 in the run with rays"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RlTestRun) run = record_self("--time-originals", cases[i].change);
        g_auto(GStrv) lines = g_strsplit(run.out, "\n", -1);
        g_autofree char *temporary = g_path_get_dirname(lines[0]);
        g_assert_false(g_file_test(temporary, G_FILE_TEST_EXISTS));
        g_autoptr(RlCapture) capture = rl_load_recorded("times.rlcap");
        g_assert_cmpuint(capture->dispatch_count, ==, 4);
        for (uint32_t at = 0; at < 4; at++) {
            uint64_t original = g_ascii_strtoull(lines[1 + at], NULL, 10);
            g_assert_cmpuint(original, >, 0);
            g_assert_cmpuint(capture->dispatches[at].gpu_time_ns, ==,
                             at < cases[i].timed ? original : 0);
            rl_assert_rays(capture, at, 0, 64, 24);
        }
        g_assert_cmpuint(capture->warnings->len, ==, cases[i].warning != NULL);
        if (cases[i].warning) {
            rl_assert_contains((const char *)capture->warnings->pdata[0], cases[i].warning);
            rl_assert_contains(run.err, cases[i].warning);
        }
    }
}

static void test_rewritten_times_are_told(void) {
    g_auto(RlTestRun) with_rays = record_self("--frame=1", "frames");
    rl_assert_contains(with_rays.err, "those of the rewritten shaders; --time-originals");
    g_autofree char *path = rl_test_path("times.rlcap");
    g_auto(RlTestRun) summary = rl_test_cli("info", path);
    rl_assert_contains(summary.out, "GPU time, instrumented");
    g_auto(RlTestRun) without = record_self("--no-rays", "frames");
    g_assert_null(strstr(without.err, "--time-originals"));
}

static void test_the_frame_with_rays_is_timed(void) {
    g_auto(RlTestRun) run = record_self("--time-originals", "sometimes");
    rl_assert_contains(run.err, "waiting for rays; none was traced in frame 1\n");
    rl_assert_contains(run.err, "capturing frame 2\n");
    g_autoptr(RlCapture) capture = rl_load_recorded("times.rlcap");
    rl_assert_rays(capture, 0, 0, 8, 3);
    g_assert_cmpuint(capture->dispatches[0].gpu_time_ns, >, 0);
    g_assert_false(capture->dispatches[0].time_is_instrumented);
    g_assert_cmpuint(capture->warnings->len, ==, 0);
}

static void test_program_is_recorded(void) {
    choose_driver();
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *output = rl_test_path("whole.rlcap");
    g_auto(RlTestRun) run =
        rl_test_cli("record", "-o", output, "--ray-buffer", "1", "--", self, "--draw");
    g_assert_cmpstr(run.out, ==, "24 hits\n");
    rl_assert_contains(run.err, "whole.rlcap");
    rl_assert_contains(run.err, "exited with status 3");
    rl_assert_contains(run.err, "the dispatches have no times; --time-originals");
    g_assert_cmpint(run.status, ==, 1);
    g_autoptr(RlCapture) capture = rl_load_recorded("whole.rlcap");
    rl_assert_rays(capture, 0, 0, 64, 24);
}

int main(int argc, char **argv) {
    if (argc == 2 && g_str_equal(argv[1], "--draw"))
        return draw();
    if (argc == 3 && g_str_equal(argv[1], "--program"))
        return g_str_equal(argv[2], "frames")      ? draw_twice()
               : g_str_equal(argv[2], "sometimes") ? draw_sometimes()
                                                   : draw_four(argv[2]);
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/record/whole", test_program_is_recorded);
    rl_layer_test_add("/record/time-originals", test_originals_are_timed);
    rl_layer_test_add("/record/time-caveat", test_rewritten_times_are_told, PRESENTING);
    rl_layer_test_add("/record/time-waiting", test_the_frame_with_rays_is_timed, PRESENTING);
    return g_test_run();
}

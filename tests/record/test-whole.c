/* `record` with the real layer, driver and analyzer. This program is also the one recorded. */
#include "layer/harness/record.h"
#include "layer/harness/tracer.h"

enum { PROGRAM_STATUS = 3 };

static int draw(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new_compute(gpu, "query.comp.spv");
    g_print("%u hits\n", tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL)));
    gpu_close(gpu);
    return PROGRAM_STATUS;
}

static void test_program_is_recorded(void) {
    g_autofree char *cache = rl_test_build_path("tests/layer/shader-cache");
    g_setenv("MESA_SHADER_CACHE_DIR", cache, false);
    g_setenv("VK_DRIVER_FILES", g_getenv("RL_TEST_VULKAN_DRIVER"), true);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *output = rl_test_path("whole.rlcap");
    g_auto(RlTestRun) run =
        rl_test_cli("record", "-o", output, "--ray-buffer", "1", "--", self, "--draw");
    g_assert_cmpstr(run.out, ==, "24 hits\n");
    rl_assert_contains(run.err, "whole.rlcap");
    rl_assert_contains(run.err, "exited with status 3");
    g_assert_cmpint(run.status, ==, 1);
    g_autoptr(RlCapture) capture = rl_load_recorded("whole.rlcap");
    rl_assert_rays(capture, 0, 0, 64, 24);
}

int main(int argc, char **argv) {
    if (argc == 2 && g_str_equal(argv[1], "--draw"))
        return draw();
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/record/whole", test_program_is_recorded);
    return g_test_run();
}

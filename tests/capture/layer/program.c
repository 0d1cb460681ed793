/* The program comes first: it runs the same whatever the layer does, and hears once of a failure.
 */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"
#include "capture/layer/newer.h"

#include <glib/gstdio.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TYPE_PIPELINE_BINARY_FEATURES ((VkStructureType)1000483000)

static void print_buffer(Buffer buffer) {
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA1, buffer.data, buffer.size);
    g_print("%s\n", sum);
}

/* Prints the images, and its inputs as they are afterwards. */
static void render(void) {
    Gpu *gpu = gpu_open();
    Buffer vertices = gpu_buffer(gpu, NULL, 4096);
    wall_vertices(vertices.data, 3, 1);
    Build wall = {0};
    build_add_triangles_at(&wall, vertices.address, 1);
    Structure scene =
        gpu_tlas(gpu, (Instance[]){instance_of(gpu_build(gpu, &wall, NULL), 1)}, 1, NULL);
    Tracer tracers[] = {tracer_new(gpu), tracer_new_preferring_queries(gpu)};
    for (size_t i = 0; i < 2; i++) {
        g_assert_cmpuint(tracer_run(&tracers[i], scene), ==, 32);
        print_buffer(tracers[i].image);
    }
    print_buffer(vertices);
    gpu_close(gpu);
}

static void assert_one_error(const RlRecorded *run, const char *part) {
    g_assert_null(run->capture);
    g_assert_true(g_str_has_prefix(run->err, "raylens: error: "));
    g_assert_cmpstr(strchr(run->err, '\n'), ==, "\n");
    rl_assert_contains(run->err, part);
}

static void test_the_image_is_the_same(void) {
    g_auto(RlRecorded) off = rl_record(render, "VK_INSTANCE_LAYERS=");
    g_auto(RlRecorded) idle = rl_record(render, "RAYLENS_TRIGGER=submit:9");
    g_auto(RlRecorded) capturing = rl_record(render);
    g_assert_cmpstr(idle.out, ==, off.out);
    g_assert_cmpstr(capturing.out, ==, off.out);
    assert_one_error(&idle, "the program ended before submission 9, after 4");
    rl_assert_rays(capturing.capture, 1, 0, 64, 32);
}

static void submit_and_signal_later(bool signalling) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    VkSemaphore timeline = gpu_timeline(gpu);
    tracer_run(&tracer, scene);
    for (uint64_t value = 1; value <= 2; value++) {
        VkCommandBuffer commands = gpu_begin(gpu);
        tracer_cmd(&tracer, commands, scene, 8, 2, 1);
        CHECK(vkEndCommandBuffer(commands));
        gpu_submit_between(gpu->queues[0], commands, timeline, value, 0);
    }
    if (!signalling)
        exit(0);
    const VkSemaphoreSignalInfo signal = {VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, NULL, timeline,
                                          2};
    CHECK(vkSignalSemaphore(gpu->device, &signal));
    gpu_close(gpu);
}

static void signal_later(void) {
    submit_and_signal_later(true);
}

/* NVIDIA's driver waits for ever at exit, with or without the layer. */
static void never_signal(void) {
    submit_and_signal_later(false);
}

/* Validation cannot cope with a device that is alive at exit, and neither can a leak check. */
#define UNTIDY UNVALIDATED, "LSAN_OPTIONS=detect_leaks=0"

static void test_it_never_waits_for_a_later_call(void) {
    g_auto(RlRecorded) later = rl_record(signal_later, "RAYLENS_TRIGGER=submit:4");
    g_assert_cmpuint(later.capture->dispatch_count, ==, 1);
    rl_assert_rays(later.capture, 0, 0, 16, 6);
}

static void test_work_that_never_runs_is_left_out(void) {
    g_auto(RlRecorded) never = rl_record(never_signal, UNTIDY);
    g_assert_cmpuint(never.capture->dispatch_count, ==, 1);
    rl_assert_rays(never.capture, 0, 0, 64, 24);
    rl_assert_contains(never.err,
                       "still waited for a semaphore when the program ended are absent (2)");
}

static void exit_with_work_running(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Structure scene = gpu_wall_scene(gpu, 3, NULL);
    tracer_run(&tracer, scene);
    VkCommandBuffer commands = gpu_begin(gpu);
    tracer_cmd(&tracer, commands, scene, 8, 8, 100);
    CHECK(vkEndCommandBuffer(commands));
    gpu_submit_between(gpu->queues[0], commands, NULL, 0, 0);
}

static void test_exit_without_cleaning_up(void) {
    g_auto(RlRecorded) run = rl_record(exit_with_work_running, UNTIDY);
    rl_assert_rays(run.capture, 1, 0, 6400, 2400);
}

/* Vulkan forbids this, and NVIDIA's driver crashes on it, with or without the layer. */
static void destroy_only_the_instance(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL));
    vkDestroyInstance(gpu->instance, NULL);
    /* Saved already, while the driver was still loaded. */
    g_assert_true(g_file_test(g_getenv("RAYLENS_OUTPUT"), G_FILE_TEST_EXISTS));
}

static void test_a_device_may_be_left_to_its_instance(void) {
    g_auto(RlRecorded) run = rl_record(destroy_only_the_instance, UNTIDY);
    rl_assert_rays(run.capture, 0, 0, 64, 24);
}

static void use_no_ray_tracing(void) {
    Gpu *gpu = gpu_open_with((GpuOptions){.no_ray_tracing = true});
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_begin_label(gpu, commands, "Nothing");
    gpu_end_label(gpu, commands);
    gpu_run(gpu, commands);
    if (gpu->can_present)
        gpu_present(gpu);
    gpu_close(gpu);
}

static void do_nothing(void) {
    gpu_close(gpu_open());
}

static void test_nothing_to_capture_is_one_message(void) {
    g_auto(RlRecorded) plain = rl_record(use_no_ray_tracing);
    assert_one_error(&plain, "the program did not enable ray tracing on ");
    rl_assert_contains(plain.err, rl_driver_gpu_name());
    g_auto(RlRecorded) idle = rl_record(do_nothing);
    assert_one_error(&idle, "built no structures and traced no rays");
    g_auto(RlRecorded) early = rl_record(render, "RAYLENS_TRIGGER=frame:2");
    assert_one_error(&early, "ended before frame 2");
}

/* A limit on file sizes fails a write as a full disk does, and also raises a signal. */
static void render_onto_full_disk(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL));
    g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &(struct rlimit){600, 600}), ==, 0);
    gpu_close(gpu);
}

static void test_a_failed_write_is_one_message(void) {
    g_auto(RlRecorded) full = rl_record(render_onto_full_disk);
    assert_one_error(&full, "File too large");
    rl_assert_contains(full.err, full.path);
    g_autofree char *folder = g_path_get_dirname(full.path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_cmpstr(g_dir_read_name(listing), ==, NULL);
}

/* The superuser gives up the right to ignore permissions, for this thread and those it starts. */
static void render_within_permissions(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct rights[_LINUX_CAPABILITY_U32S_3] = {0};
    g_assert_cmpint(syscall(SYS_capget, &header, rights), ==, 0);
    rights[0].effective &= ~(1U << CAP_DAC_OVERRIDE);
    g_assert_cmpint(syscall(SYS_capset, &header, rights), ==, 0);
    render();
}

static void test_a_read_only_folder_is_one_message(void) {
    g_autofree char *closed = rl_test_path("closed");
    g_autofree char *output = g_strdup_printf("RAYLENS_OUTPUT=%s/frame.rlcap", closed);
    g_auto(RlRecorded) absent = rl_record(render, output);
    assert_one_error(&absent, "No such file");
    g_assert_cmpint(g_mkdir(closed, 0500), ==, 0);
    g_auto(RlRecorded) refused = rl_record(render_within_permissions, output);
    assert_one_error(&refused, "Permission denied");
    rl_assert_contains(refused.err, closed);
}

/* Lavapipe lacks the extension, and ignores its feature and its flag. */
static void keep_a_pipeline_binary(void) {
    Feature binaries = {TYPE_PIPELINE_BINARY_FEATURES, NULL, true};
    Gpu *gpu = gpu_open_with(
        (GpuOptions){.extension = "VK_KHR_maintenance5",
                     .extension_if_offered = "VK_KHR_pipeline_binary",
                     .features = &(Feature){TYPE_MAINTENANCE_5_FEATURES, &binaries, true}});
    Tracer tracer = tracer_new_layout(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    tracer.chain =
        &(RlFlags2Info){RL_TYPE_PIPELINE_CREATE_FLAGS_2, NULL, RL_PIPELINE_CREATE_CAPTURE_DATA};
    tracer_add_pipeline(&tracer, "trace.rgen.spv");
    g_assert_cmpuint(tracer_run(&tracer, gpu_wall_scene(gpu, 3, NULL)), ==, 24);
    gpu_close(gpu);
}

static void test_a_binary_that_the_program_keeps_is_its_own(void) {
    g_auto(RlRecorded) run = rl_record(keep_a_pipeline_binary, UNVALIDATED);
    rl_assert_contains(rl_recorded_ray_totals(run.capture, 0)->incomplete,
                       "keeps the pipeline's binary");
    g_assert_cmpuint(run.capture->dispatches[0].width, ==, 8);
    g_assert_cmpuint(run.capture->dispatches[0].gpu_time_ns, >, 0);
}

static void test_only_the_entry_point_is_exported(void) {
    g_autofree char *library = rl_test_build_path("src/capture/layer/libVkLayer_raylens.so");
    g_auto(RlTestRun) symbols =
        rl_test_run((const char *[]){"nm", "--dynamic", "--defined-only", "--format=just-symbols",
                                     library, NULL},
                    NULL);
    g_assert_cmpstr(symbols.out, ==, "vkNegotiateLoaderLayerInterfaceVersion\n");
    g_auto(RlTestRun) needs = rl_test_run((const char *[]){"readelf", "-d", library, NULL}, NULL);
    rl_assert_contains(needs.out, "libzstd");
    g_assert_null(strstr(needs.out, "libglib"));
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/program/image", test_the_image_is_the_same);
    rl_layer_test_add("/layer/program/timeline", test_it_never_waits_for_a_later_call);
    rl_layer_test_add("/layer/program/blocked", test_work_that_never_runs_is_left_out, LAVAPIPE);
    rl_layer_test_add("/layer/program/exit", test_exit_without_cleaning_up);
    rl_layer_test_add("/layer/program/nothing", test_nothing_to_capture_is_one_message);
    rl_layer_test_add("/layer/program/write", test_a_failed_write_is_one_message);
    rl_layer_test_add("/layer/program/read-only", test_a_read_only_folder_is_one_message);
    rl_layer_test_add("/layer/program/binary", test_a_binary_that_the_program_keeps_is_its_own,
                      "VK_KHR_pipeline_binary");
    rl_layer_test_add("/layer/program/instance", test_a_device_may_be_left_to_its_instance,
                      LAVAPIPE);
    g_test_add_func("/layer/program/exports", test_only_the_entry_point_is_exported);
    return g_test_run();
}

/* Which work each trigger captures. */
#include "capture/layer/harness/record.h"
#include "capture/layer/harness/tracer.h"

#include <dlfcn.h>
#include <errno.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <raylens/trigger.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

enum { FRAMES = 6 };

#define ALL_SIZES "2x1 2x2 3x1 3x2 4x1 4x2 5x1 5x2"

/* The first frame only builds, and so does the last. Frame N between them traces N by 1 and then
 * N by 2 rays, in a submission each. Without presents, those are submissions 2N - 1 and 2N. */
static void run_frames(bool presenting, void (*before_frame)(Gpu *gpu, uint32_t frame)) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Structure scene = gpu_wall_scene(gpu, 1, NULL);
    for (uint32_t frame = 2; frame < FRAMES; frame++) {
        if (presenting)
            gpu_present(gpu);
        if (before_frame)
            before_frame(gpu, frame);
        for (uint32_t height = 1; height <= 2; height++) {
            VkCommandBuffer commands = gpu_begin(gpu);
            tracer_cmd(&tracer, commands, scene, frame, height, 1);
            gpu_run(gpu, commands);
        }
    }
    if (presenting)
        gpu_present(gpu);
    gpu_wall_scene(gpu, 2, NULL);
    gpu_close(gpu);
}

static void play(void) {
    run_frames(true, NULL);
}

static void compute(void) {
    run_frames(false, NULL);
}

/* Such as "3x1 3x2". */
static void assert_sizes(const RlCapture *capture, const char *expected) {
    g_assert_nonnull(capture);
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        const RlDispatch *dispatch = &capture->dispatches[i];
        g_string_append_printf(sizes, "%s%ux%u", i ? " " : "", dispatch->width, dispatch->height);
        rl_assert_rays(capture, i, 0, rl_dispatch_launches(dispatch), dispatch->height);
    }
    g_assert_cmpstr(sizes->str, ==, expected);
}

static void assert_file(const char *name, const char *expected) {
    g_autoptr(RlCapture) capture = rl_load_recorded(name);
    if (expected)
        assert_sizes(capture, expected);
    else
        g_assert_null(capture);
}

static void assert_planned(void (*program)(void), const char *trigger, const char *sizes) {
    g_auto(RlRecorded) run = rl_record(program, trigger);
    assert_sizes(run.capture, sizes);
    assert_file("capture-2.rlcap", NULL);
    g_autofree char *saved = g_strdup_printf("raylens: saved %s\n", run.path);
    if (*sizes)
        g_assert_cmpstr(run.err, ==, saved);
}

static void test_planned_frames(void) {
    assert_planned(play, "RAYLENS_TRIGGER=", "2x1 2x2");
    assert_planned(play, "RAYLENS_TRIGGER=frame:4", "4x1 4x2");
    assert_planned(play, "RAYLENS_TRIGGER=frame:1", "");
    assert_planned(play, "RAYLENS_TRIGGER=exit", "5x1 5x2");
}

static void test_planned_submissions(void) {
    assert_planned(compute, "RAYLENS_TRIGGER=exit", ALL_SIZES);
    assert_planned(compute, "RAYLENS_TRIGGER=Submit:6", "3x2");
}

static void ask_in_each_way(Gpu *gpu, uint32_t frame) {
    if (frame == 2)
        g_assert_true(rl_trigger(vkGetDeviceProcAddr, gpu->device, RL_CAPTURE_NEXT));
    if (frame == 4)
        g_assert_cmpint(raise(SIGUSR2), ==, 0);
    if (frame == 5)
        g_assert_true(g_file_set_contents(g_getenv("RAYLENS_TRIGGER_FILE"), "", 0, NULL));
}

static void play_and_ask(void) {
    run_frames(true, ask_in_each_way);
}

static void compute_and_ask(void) {
    run_frames(false, ask_in_each_way);
}

static void test_each_request_gives_a_frame(void) {
    g_autofree char *file = rl_test_path("now");
    g_autofree char *variable = g_strconcat("RAYLENS_TRIGGER_FILE=", file, NULL);
    g_auto(RlRecorded) frames = rl_record(play_and_ask, variable, "RAYLENS_SIGNAL=usr2");
    assert_sizes(frames.capture, "2x1 2x2");
    assert_file("capture-2.rlcap", "4x1 4x2");
    assert_file("capture-3.rlcap", "5x1 5x2");
    g_assert_false(g_file_test(file, G_FILE_TEST_EXISTS));
}

static void test_each_request_gives_a_submission(void) {
    g_autofree char *file = rl_test_path("now");
    g_autofree char *variable = g_strconcat("RAYLENS_TRIGGER_FILE=", file, NULL);
    g_auto(RlRecorded) submissions = rl_record(compute_and_ask, variable, "RAYLENS_SIGNAL=SIGUSR2");
    assert_sizes(submissions.capture, "2x1");
    assert_file("capture-2.rlcap", "4x1");
    assert_file("capture-3.rlcap", "5x1");
    assert_file("capture-4.rlcap", NULL);
}

static void mark_two_frames(Gpu *gpu, uint32_t frame) {
    if (frame == 3 || frame == 5)
        rl_trigger(vkGetDeviceProcAddr, gpu->device,
                   frame == 3 ? RL_CAPTURE_BEGIN : RL_CAPTURE_END);
}

static void play_and_mark(void) {
    run_frames(true, mark_two_frames);
}

static void test_the_program_marks_a_range(void) {
    g_autofree char *status = rl_test_path("status"), *lines = NULL;
    g_autofree char *variable = g_strconcat("RAYLENS_STATUS=", status, NULL);
    g_auto(RlRecorded) run = rl_record(play_and_mark, "RAYLENS_TRIGGER=request", variable);
    assert_sizes(run.capture, "3x1 3x2 4x1 4x2");
    g_assert_cmpstr(run.err, ==, "");
    g_assert_true(g_file_get_contents(status, &lines, NULL, NULL));
    rl_assert_contains(lines, rl_driver_gpu_name());
    g_assert_true(g_regex_match_simple(
        "^loaded \\d+\ndevice .+\ncapturing .+\nsaved /.*/capture.rlcap\n$", lines, 0, 0));

    g_auto(RlRecorded) bare = rl_record(play_and_mark, "VK_INSTANCE_LAYERS=");
    g_assert_null(bare.capture);
}

static void press_key(const char *action) {
    g_auto(RlTestRun) run = rl_test_run((const char *[]){"xdotool", action, "F11", NULL}, NULL);
    g_assert_cmpint(run.status, ==, 0);
}

/* The key is held over many frames, until the capture is there. */
static void play_with_key_down(void) {
    Gpu *gpu = gpu_open();
    Tracer tracer = tracer_new(gpu);
    Structure scene = gpu_wall_scene(gpu, 1, NULL);
    const char *output = g_getenv("RAYLENS_OUTPUT");
    gint64 deadline = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND;
    gpu_present(gpu);
    press_key("keydown");
    while (!g_file_test(output, G_FILE_TEST_EXISTS) && g_get_monotonic_time() < deadline) {
        tracer_run(&tracer, scene);
        gpu_present(gpu);
        g_usleep(10000);
    }
    press_key("keyup");
    gpu_close(gpu);
}

static void end_with_parent(void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

static void test_a_key_gives_one_capture(void) {
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_set_child_setup(launcher, end_with_parent, NULL, NULL);
    g_autoptr(GSubprocess) server = g_subprocess_launcher_spawn(
        launcher, NULL, "Xvfb", "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp",
        "-extension", "GLX", "-noreset", NULL);
    g_assert_nonnull(server);
    g_autoptr(GDataInputStream) lines =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(server));
    g_autofree char *number = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    g_assert_nonnull(number);
    g_autofree char *display = g_strconcat("DISPLAY=:", number, NULL);
    g_auto(RlRecorded) run = rl_record(play_with_key_down, display, "RAYLENS_KEY=F11");
    g_subprocess_send_signal(server, SIGTERM);
    g_assert_true(g_subprocess_wait(server, NULL, NULL));
    assert_sizes(run.capture, "8x8");
    assert_file("capture-2.rlcap", NULL);
}

static void test_bad_settings_are_named(void) {
    g_auto(RlRecorded) run = rl_record(compute, "RAYLENS_TRIGGER=frame:0", "RAYLENS_SIGNAL=soon",
                                       "RAYLENS_RAY_BUFFER=-1");
    rl_assert_contains(run.err, "RAYLENS_TRIGGER is \"frame:0\" and is ignored");
    rl_assert_contains(run.err, "RAYLENS_SIGNAL is \"soon\" and is ignored");
    rl_assert_contains(run.err, "RAYLENS_RAY_BUFFER is \"-1\" and is ignored");
    assert_sizes(run.capture, ALL_SIZES);
}

static void start_under_wine(void) {
    g_autofree char *library = rl_test_build_path("tests/capture/layer/mock/ntdll.so");
    g_assert_nonnull(dlopen(library, RTLD_NOW));
    compute();
}

static void start_with_a_windows_path(void) {
    static char path[] = "Z:\\Games\\game.exe", stale[] = "";
    g_autofree char *folder = g_path_get_dirname(g_getenv("RAYLENS_OUTPUT"));
    g_assert_cmpint(g_chdir(folder), ==, 0);
    g_unsetenv("RAYLENS_OUTPUT");
    program_invocation_name = path;
    program_invocation_short_name = stale;
    compute();
}

static void test_a_windows_program_names_its_capture(void) {
    g_auto(RlRecorded) run = rl_record(start_with_a_windows_path);
    g_assert_null(run.capture);
    assert_file("game.exe.rlcap", ALL_SIZES);
}

static void test_usr1_is_unsafe_under_wine(void) {
    g_auto(RlRecorded) unsafe = rl_record(start_under_wine, "RAYLENS_SIGNAL=USR1");
    rl_assert_contains(unsafe.err, "USR1 is unsafe under Wine");
    g_auto(RlRecorded) other = rl_record(start_under_wine, "RAYLENS_SIGNAL=USR2");
    g_assert_null(strstr(other.err, "Wine"));
    g_auto(RlRecorded) native = rl_record(compute, "RAYLENS_SIGNAL=USR1");
    g_assert_null(strstr(native.err, "Wine"));
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/layer/triggers/frames", test_planned_frames, PRESENTING);
    rl_layer_test_add("/layer/triggers/submissions", test_planned_submissions);
    rl_layer_test_add("/layer/triggers/requested-frames", test_each_request_gives_a_frame,
                      PRESENTING);
    rl_layer_test_add("/layer/triggers/requested-submissions",
                      test_each_request_gives_a_submission);
    rl_layer_test_add("/layer/triggers/range", test_the_program_marks_a_range, PRESENTING);
    rl_layer_test_add("/layer/triggers/key", test_a_key_gives_one_capture, PRESENTING);
    rl_layer_test_add("/layer/triggers/settings", test_bad_settings_are_named);
    rl_layer_test_add("/layer/triggers/wine", test_usr1_is_unsafe_under_wine);
    rl_layer_test_add("/layer/triggers/windows-name", test_a_windows_program_names_its_capture);
    return g_test_run();
}

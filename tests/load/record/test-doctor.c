/* `doctor`, on machines that each lack one thing. */
#include "capture/layer/harness/record.h"
#include "load/record/doctor.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>

#define MANIFEST "share/vulkan/explicit_layer.d/VkLayer_raylens.json"

/* `cli` is NULL for the build tree's; `variable` is NULL or one more to set. */
static RlTestRun doctor(const char *cli, const char *driver, const char *variable,
                        const char *value) {
    g_autofree char *built = rl_test_build_path("src/cli/raylens-cli");
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "VK_DRIVER_FILES", driver, true);
    if (variable)
        environment = g_environ_setenv(environment, variable, value, true);
    return rl_test_run((const char *[]){cli ? cli : built, "doctor", NULL}, environment);
}

static void assert_missing(const RlTestRun *run, const char *line) {
    g_assert_cmpint(run->status, ==, 1);
    rl_assert_contains(run->out, line);
    rl_assert_contains(run->out, "cannot be recorded");
    g_assert_null(strstr(strstr(run->out, line) + strlen(line), "\nmissing "));
}

static char *install(const char *built, const char *installed) {
    g_autofree char *from = rl_test_build_path(built);
    char *to = rl_test_path(installed);
    g_autofree char *folder = g_path_get_dirname(to);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_autoptr(GFile) source = g_file_new_for_path(from), target = g_file_new_for_path(to);
    g_assert_true(g_file_copy(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
    return to;
}

static void test_working_machine_is_ready(void) {
    const char *driver = g_getenv("RL_TEST_VULKAN_DRIVER");
    g_auto(RlTestRun) run = doctor(NULL, driver, NULL, NULL);
    g_assert_null(strstr(run.out, "missing"));
    rl_assert_contains(run.out, "has ray-tracing pipelines");
    g_assert_cmpint(strstr(run.out, "pipelines and ray queries") != NULL, ==,
                    rl_driver_has(RAY_QUERIES));
    rl_assert_contains(run.out, "VK_LAYER_RAYLENS_capture loads");
    g_assert_cmpint(run.status, ==, 0);
}

static void test_missing_loader(void) {
    g_autofree char *broken = rl_test_write("libvulkan.so.1", "", 0);
    g_autofree char *folder = g_path_get_dirname(broken);
    g_auto(RlTestRun) run = doctor(NULL, "", "LD_LIBRARY_PATH", folder);
    assert_missing(&run, "missing  loader");
    rl_assert_contains(run.out, "libvulkan1");
}

static void test_missing_driver(void) {
    g_auto(RlTestRun) run = doctor(NULL, "/no/such/driver.json", NULL, NULL);
    assert_missing(&run, "missing  driver");
    rl_assert_contains(run.out, "VK_DRIVER_FILES");
}

static RlTestRun doctor_with_plain_driver(const char *behaviour) {
    g_autofree char *library = rl_test_build_path("tests/load/record/libplain-driver.so");
    g_autofree char *text =
        g_strdup_printf("{\"file_format_version\": \"1.0.0\", \"ICD\": "
                        "{\"library_path\": \"%s\", \"api_version\": \"1.0.0\"}}",
                        library);
    g_autofree char *manifest = rl_test_write("driver.json", text, -1);
    return doctor(NULL, manifest, behaviour, "1");
}

static void test_missing_extension(void) {
    g_auto(RlTestRun) run = doctor_with_plain_driver(NULL);
    assert_missing(&run, "missing  extension  Plain GPU lacks VK_KHR_acceleration_structure");
}

static void test_driver_that_crashes(void) {
    g_auto(RlTestRun) run = doctor_with_plain_driver("RL_TEST_DRIVER_CRASHES");
    assert_missing(&run, "missing  driver     A driver is broken: the probe was ended by signal 9");
}

static void test_incomplete_installation(void) {
    const char *driver = g_getenv("RL_TEST_VULKAN_DRIVER");
    g_autofree char *cli = install("src/cli/raylens-cli", "bin/raylens-cli");
    g_free(install("src/load/record/raylens-probe", "libexec/raylens/raylens-probe"));
    g_auto(RlTestRun) no_manifest = doctor(cli, driver, NULL, NULL);
    assert_missing(&no_manifest, "missing  manifest");

    g_autofree char *manifest = install("src/capture/layer/VkLayer_raylens.json", MANIFEST);
    g_assert_true(g_file_set_contents(
        manifest,
        "{\"file_format_version\": \"1.1.0\", \"layer\": {\"name\": \"VK_LAYER_RAYLENS_capture\", "
        "\"type\": \"GLOBAL\", \"library_path\": \"./gone.so\", \"api_version\": \"1.3.0\", "
        "\"implementation_version\": \"1\", \"description\": \"\"}}",
        -1, NULL));
    g_auto(RlTestRun) no_library = doctor(cli, driver, NULL, NULL);
    assert_missing(&no_library, "missing  layer");
}

static void test_cancelled(void) {
    g_autoptr(RlJob) job = rl_job_new(1);
    rl_job_cancel(job);
    g_autoptr(GError) error = NULL;
    g_assert_null(rl_doctor_examine(job, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
    rl_layer_test_init(&argc, &argv);
    rl_layer_test_add("/doctor/ready", test_working_machine_is_ready);
    g_test_add_func("/doctor/loader", test_missing_loader);
    g_test_add_func("/doctor/driver", test_missing_driver);
    g_test_add_func("/doctor/extension", test_missing_extension);
    g_test_add_func("/doctor/crash", test_driver_that_crashes);
    rl_layer_test_add("/doctor/installation", test_incomplete_installation);
    g_test_add_func("/doctor/cancelled", test_cancelled);
    return g_test_run();
}

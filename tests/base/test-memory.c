/* With no room for what grows with a capture, a command says so and fails. With no room for
 * anything it may abort. Either way, its old output stays whole. */
#include "support/files.h"

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/wait.h>

/* Fails allocations of `size` bytes or more, from every `step`th on in turn, until one run has
 * all that it needs. */
static void starve(const char *command, const char *capture, const char *size, int step,
                   bool may_abort) {
    g_autofree char *preload = rl_test_build_path("tests/base/libfailing-malloc.so");
    g_autofree char *cli = rl_test_build_path("src/cli/raylens-cli");
    g_autofree char *output = rl_test_write("out.rlcap", "old", -1);
    const char *option = g_str_equal(command, "info") ? NULL : "-o";
    const char *argv[] = {cli, command, capture, "--threads=2", option, output, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, TRUE);
    environment = g_environ_setenv(environment, "RL_FAIL_SIZE", size, TRUE);
    unsigned messages = 0;
    for (int from = 0, status = -1; status != 0; from += step) {
        g_autofree char *number = g_strdup_printf("%d", from), *contents = NULL, *said = NULL;
        environment = g_environ_setenv(environment, "RL_FAIL_FROM", number, TRUE);
        g_assert_true(g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_STDOUT_TO_DEV_NULL,
                                   NULL, NULL, NULL, &said, &status, NULL));
        if (WIFSIGNALED(status) && !may_abort)
            g_error("%s ended by signal %d: %s", command, WTERMSIG(status), said);
        if (WIFEXITED(status) && status != 0) {
            g_assert_cmpint(WEXITSTATUS(status), ==, 2);
            rl_assert_contains(said, "memory");
            messages++;
        }
        g_assert_true(g_file_get_contents(output, &contents, NULL, NULL));
        if (!g_str_equal(contents, "old")) {
            g_auto(RlTestRun) reading = rl_test_cli("info", output);
            g_assert_cmpint(reading.status, ==, 0);
        }
        g_assert_true(status != 0 || from > 2 * step);
    }
    g_assert_true(may_abort || messages > 2);
}

static void test_any_allocation(const void *command) {
    g_autofree char *capture = rl_test_source_path("tests/data/format-1.rlcap");
    starve(command, capture, "0", 29, true);
}

static void test_large_allocations(const void *command) {
    g_autoptr(GString) strip = g_string_new("v 0 0 0\nv 0 1 0\n");
    for (int i = 1; i <= 20000; i++)
        g_string_append_printf(strip, "v %d %d 0\nf -3 -2 -1\n", i, i % 2);
    g_autofree char *model = rl_test_write("strip.obj", strip->str, -1);
    g_autofree char *capture = rl_test_path("strip.rlcap");
    g_auto(RlTestRun) made = rl_test_cli("import", model, "-o", capture, "--size", "64x64");
    g_assert_cmpint(made.status, ==, 0);
    starve(command, capture, "131072", 1, false);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    g_test_add_data_func("/out-of-memory/any/export", "export", test_any_allocation);
    g_test_add_data_func("/out-of-memory/any/whatif", "whatif", test_any_allocation);
    g_test_add_data_func("/out-of-memory/large/info", "info", test_large_allocations);
    g_test_add_data_func("/out-of-memory/large/export", "export", test_large_allocations);
    return g_test_run();
}

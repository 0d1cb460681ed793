/* Wherever memory runs out, a command says so, fails, and leaves its old output whole. */
#include "support/files.h"

#include <stdbool.h>
#include <string.h>

enum { STEP = 29 };

static void test_command(const void *name) {
    g_autofree char *preload = rl_test_build_path("tests/base/libfailing-malloc.so");
    g_autofree char *cli = rl_test_build_path("src/cli/raylens-cli");
    g_autofree char *capture = rl_test_source_path("tests/data/format-1.rlcap");
    bool writes = g_str_equal(name, "export") || g_str_equal(name, "whatif");
    g_autofree char *output = rl_test_write("out.rlcap", "old", -1);
    const char *argv[] = {cli, name, capture, "--threads=2", writes ? "-o" : NULL, output, NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, TRUE);
    unsigned failures = 0;
    for (int from = STEP;; from += STEP, failures++) {
        g_autofree char *number = g_strdup_printf("%d", from), *contents = NULL;
        environment = g_environ_setenv(environment, "RL_FAIL_FROM", number, TRUE);
        g_auto(RlTestRun) run = rl_test_run(argv, environment);
        g_assert_true(g_file_get_contents(output, &contents, NULL, NULL));
        if (run.status == 0)
            break;
        g_assert_cmpint(run.status, ==, 2);
        rl_assert_contains(run.err, "memory");
        if (strcmp(contents, "old") != 0) {
            g_auto(RlTestRun) reading = rl_test_cli("info", output);
            g_assert_cmpint(reading.status, ==, 0);
        }
    }
    g_assert_cmpuint(failures, >, 10);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_data_func("/out-of-memory/info", "info", test_command);
    g_test_add_data_func("/out-of-memory/export", "export", test_command);
    g_test_add_data_func("/out-of-memory/whatif", "whatif", test_command);
    return g_test_run();
}

/* Runs a fuzz target on its kept inputs, as an ordinary test. */
#include "fuzz/fuzz.h"
#include "support/files.h"

static void test_kept_inputs(void) {
    g_autofree char *folder = rl_test_source_path("tests/fuzz/inputs/" RL_FUZZ_TARGET);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(listing);
    for (const char *name = g_dir_read_name(listing); name; name = g_dir_read_name(listing)) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *data = NULL;
        gsize size;
        g_test_message("%s", name);
        g_assert_true(g_file_get_contents(path, &data, &size, NULL));
        LLVMFuzzerTestOneInput((const uint8_t *)data, size);
    }
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/fuzz/" RL_FUZZ_TARGET, test_kept_inputs);
    return g_test_run();
}

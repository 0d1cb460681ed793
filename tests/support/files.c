#include "support/files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    remove(path);
    return 0;
}

static void remove_scratch(void) {
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* GLib's own G_TEST_OPTION_ISOLATE_DIRS leaks, which would fail every test under LeakSanitizer. */
void rl_test_isolate(void) {
    scratch = g_dir_make_tmp("raylens-test-XXXXXX", NULL);
    g_assert_nonnull(scratch);
    scratch_owner = getpid();
    atexit(remove_scratch);
    const char *const variables[] = {"HOME",           "XDG_CONFIG_HOME", "XDG_DATA_HOME",
                                     "XDG_CACHE_HOME", "XDG_STATE_HOME",  "XDG_RUNTIME_DIR"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
        g_setenv(variables[i], scratch, TRUE);
}

void rl_test_init(int *argc, char ***argv) {
    rl_test_isolate();
    g_test_init(argc, argv, NULL);
}

const char *rl_test_folder(void) {
    g_autofree char *folder = g_build_filename(scratch ? scratch : g_get_home_dir(), "tests",
                                               g_test_get_path(), "files", NULL);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    return g_intern_string(folder);
}

char *rl_test_path(const char *name) {
    return g_build_filename(rl_test_folder(), name, NULL);
}

char *rl_test_write(const char *name, const void *data, gssize size) {
    char *path = rl_test_path(name);
    g_autoptr(GError) error = NULL;
    g_file_set_contents_full(path, data, size, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error);
    g_assert_no_error(error);
    return path;
}

static char *path_below(const char *variable, const char *relative) {
    const char *root = g_getenv(variable);
    if (!root)
        g_error("%s is not set: run the tests with `meson test`", variable);
    return g_build_filename(root, relative, NULL);
}

char *rl_test_source_path(const char *relative) {
    return path_below("RL_SOURCE_DIR", relative);
}

char *rl_test_build_path(const char *relative) {
    return path_below("RL_BUILD_DIR", relative);
}

char *rl_test_shared_path(const char *relative) {
    g_autofree char *shared = rl_test_source_path("../shared");
    g_autofree char *path = g_build_filename(shared, relative, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    if (g_file_test(shared, G_FILE_TEST_IS_DIR))
        g_test_skip_printf("the reference file ../shared/%s is absent", relative);
    else
        g_test_skip("there is no folder ../shared, with reference files from other tools");
    return NULL;
}

void rl_test_run_clear(RlTestRun *run) {
    g_clear_pointer(&run->out, g_free);
    g_clear_pointer(&run->err, g_free);
}

RlTestRun rl_test_run(const char *const *argv, char **environment) {
    RlTestRun run = {0};
    g_autoptr(GError) error = NULL;
    int wait_status = 0;
    g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &run.out,
                 &run.err, &wait_status, &error);
    g_assert_no_error(error);
    if (!WIFEXITED(wait_status))
        g_error("%s was ended by signal %d: %s", argv[0], WTERMSIG(wait_status), run.err);
    run.status = WEXITSTATUS(wait_status);
    return run;
}

char *rl_test_output(char **environment, const char *const *argv) {
    g_auto(RlTestRun) run = rl_test_run(argv, environment);
    if (run.status != 0)
        g_error("%s failed: %s%s", argv[0], run.out, run.err);
    return g_steal_pointer(&run.out);
}

RlTestRun rl_test_run_cli(const char *const *arguments) {
    g_autofree char *program = rl_test_build_path("src/cli/raylens-cli");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return rl_test_run((const char *const *)argv, NULL);
}

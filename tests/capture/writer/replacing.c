/* The target is replaced whole, or not at all. */
#include "load/formats/expect.h"
#include "support/files.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void expect_old(const char *path) {
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(text, ==, "old");
}

static void expect_new(const char *path) {
    g_autoptr(RlCapture) capture = rl_expect_load(path, RL_LOAD_FULL);
    rl_expect_sample(capture);
}

static unsigned count_files(void) {
    g_autoptr(GDir) folder = g_dir_open(rl_test_folder(), 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

static RlWriter *write_unfinished(const char *path) {
    RlWriter *writer = rl_writer_open(path, NULL);
    rl_sample_add(writer);
    return writer;
}

static void test_discarded(void) {
    g_autofree char *path = rl_test_write("frame.rlcap", "old", -1);
    rl_writer_discard(write_unfinished(path));
    expect_old(path);
    g_assert_cmpuint(count_files(), ==, 1);
}

static void test_killed(void) {
    g_autofree char *path = rl_test_write("frame.rlcap", "old", -1);
    pid_t child = fork();
    g_assert_cmpint(child, >=, 0);
    if (child == 0) {
        if (!rl_writer_failed(write_unfinished(path)) && fflush(NULL) == 0)
            raise(SIGKILL);
        _exit(1);
    }
    int status = 0;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFSIGNALED(status));
    expect_old(path);
    g_autofree char *left = g_strdup_printf("%s/.raylens-%d-0", rl_test_folder(), child);
    rl_expect_refusal(left, RL_ERROR_FORMAT, "its writer stopped");
}

static void test_full_disk(void) {
    g_autofree char *whole = rl_sample_write("whole.rlcap");
    g_autofree char *path = rl_test_write("frame.rlcap", "old", -1);
    struct stat status;
    struct rlimit usual;
    g_assert_cmpint(stat(whole, &status), ==, 0);
    g_assert_cmpint(getrlimit(RLIMIT_FSIZE, &usual), ==, 0);
    signal(SIGXFSZ, SIG_IGN);
    for (off_t room = status.st_size - 1; room >= 0; room -= 251) {
        RlError error;
        int limited = setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)room, usual.rlim_max});
        bool finished = rl_writer_finish(write_unfinished(path), &error);
        g_assert_cmpint(setrlimit(RLIMIT_FSIZE, &usual) | limited, ==, 0);
        g_assert_false(finished);
        rl_assert_contains(error.message, "frame.rlcap: cannot write: File too large");
        expect_old(path);
        g_assert_cmpuint(count_files(), ==, 2);
    }
}

static void expect_cannot_open(const char *name, const char *message) {
    g_autofree char *path = rl_test_path(name);
    RlError error;
    g_assert_null(rl_writer_open(path, &error));
    rl_assert_contains(error.message, message);
}

static void test_impossible_targets(void) {
    g_autofree char *fifo = rl_test_path("pipe");
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    expect_cannot_open("pipe", "pipe: cannot write: it is not a regular file");
    expect_cannot_open(".", "it is a folder");
    expect_cannot_open("absent/é\xE9\x1B.rlcap", "absent/é??.rlcap: cannot write: No such file");
}

static void test_link_and_permissions_stay(void) {
    g_autofree char *path = rl_test_write("frame.rlcap", "old", -1);
    g_autofree char *link = rl_test_path("latest.rlcap");
    g_assert_cmpint(symlink("frame.rlcap", link), ==, 0);
    g_assert_cmpint(chmod(path, 0600), ==, 0);
    g_assert_true(rl_writer_finish(write_unfinished(link), NULL));
    g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
    expect_new(path);
    struct stat status;
    g_assert_cmpint(stat(path, &status), ==, 0);
    g_assert_cmphex(status.st_mode & 0777, ==, 0600);
}

static void test_program_changes_folder(void) {
    g_autofree char *path = rl_test_path("frame.rlcap");
    g_autofree char *before = g_get_current_dir();
    g_assert_cmpint(chdir(rl_test_folder()), ==, 0);
    RlWriter *writer = write_unfinished("frame.rlcap");
    g_assert_cmpint(chdir(before), ==, 0);
    g_assert_true(rl_writer_finish(writer, NULL));
    expect_new(path);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/replacing/discarded", test_discarded);
    g_test_add_func("/replacing/killed", test_killed);
    g_test_add_func("/replacing/full-disk", test_full_disk);
    g_test_add_func("/replacing/impossible-targets", test_impossible_targets);
    g_test_add_func("/replacing/link-and-permissions-stay", test_link_and_permissions_stay);
    g_test_add_func("/replacing/program-changes-folder", test_program_changes_folder);
    return g_test_run();
}

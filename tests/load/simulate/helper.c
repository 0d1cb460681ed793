/* Small shell programs stand in for an importer that misbehaves. */
#include "load/simulate/helper.h"
#include "support/files.h"

enum { PATIENT_MS = 600000 };

static void assert_failure(const char *script, unsigned patience_ms, RlJob *job,
                           const char *cause) {
    g_autoptr(GError) error = NULL;
    g_assert_false(
        rl_helper_run((const char *[]){"sh", "-c", script, NULL}, patience_ms, job, &error));
    rl_assert_contains(error->message, cause);
}

static void test_each_ending_has_its_message(void) {
    g_assert_true(rl_helper_run((const char *[]){"true", NULL}, PATIENT_MS, NULL, NULL));
    assert_failure("echo noise >&2; echo the cause >&2; exit 2", PATIENT_MS, NULL, "the cause");
    assert_failure("exit 3", PATIENT_MS, NULL, "not enough memory");
    assert_failure("echo no library >&2; exit 127", PATIENT_MS, NULL, "status 127: no library");
    assert_failure("ulimit -c 0; kill -SEGV $$", PATIENT_MS, NULL, "the importer crashed");
    assert_failure("ulimit -c 0; echo no room >&2; kill -ABRT $$", PATIENT_MS, NULL,
                   "said: no room");
    assert_failure("kill -KILL $$", PATIENT_MS, NULL, "memory may have run out");
    assert_failure("ulimit -c 0; kill -XCPU $$", PATIENT_MS, NULL, "took far longer");
}

static void test_an_idle_helper_is_ended(void) {
    assert_failure("exec sleep 900", 100, NULL, "stopped responding");
}

static void test_cancelling_ends_the_helper(void) {
    g_autoptr(RlJob) job = rl_job_new(1);
    rl_job_cancel(job);
    g_autoptr(GError) error = NULL;
    g_assert_false(rl_helper_run((const char *[]){"sleep", "900", NULL}, PATIENT_MS, job, &error));
    g_assert_error(error, RL_ERROR, RL_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
    rl_test_init(&argc, &argv);
    g_test_add_func("/helper/endings", test_each_ending_has_its_message);
    g_test_add_func("/helper/idle", test_an_idle_helper_is_ended);
    g_test_add_func("/helper/cancel", test_cancelling_ends_the_helper);
    return g_test_run();
}

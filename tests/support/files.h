/* Files and programs that tests use. Returned strings are freed with g_free. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Starts GLib's test framework with a private home folder. */
void rl_test_init(int *argc, char ***argv);

/* Only the private home folder, which is removed when the program ends. */
void rl_test_isolate(void);

/* A folder that belongs to the running test, and a path in it. */
const char *rl_test_folder(void);
char *rl_test_path(const char *name);
/* Writes such a file; a negative size means up to the terminator. */
char *rl_test_write(const char *name, const void *data, gssize size);

char *rl_test_source_path(const char *relative);
char *rl_test_build_path(const char *relative);

/* A file of the optional reference data beside the checkout. If it is absent, marks the test as
 * skipped and returns NULL. */
char *rl_test_shared_path(const char *relative);

typedef struct {
    int status; /* The exit code; a signal fails the test. */
    char *out, *err;
} RlTestRun;

void rl_test_run_clear(RlTestRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlTestRun, rl_test_run_clear)

/* Runs a program; `environment` is NULL for the test's own. */
RlTestRun rl_test_run(const char *const *argv, char **environment);

/* The output of a program that must succeed. */
char *rl_test_output(char **environment, const char *const *argv);
#define rl_test_output_of(...) rl_test_output(NULL, (const char *const[]){__VA_ARGS__, NULL})

/* Runs raylens-cli with these arguments. */
RlTestRun rl_test_run_cli(const char *const *arguments);
#define rl_test_cli(...) rl_test_run_cli((const char *const[]){__VA_ARGS__, NULL})

static inline bool rl_test_any_contains(const GPtrArray *texts, const char *part) {
    for (guint i = 0; i < texts->len; i++)
        if (g_strstr_len(texts->pdata[i], -1, part))
            return true;
    return false;
}

#define rl_assert_contains(text, part)                                                             \
    G_STMT_START {                                                                                 \
        if (!g_strstr_len(text, -1, part))                                                         \
            g_error("%s: \"%s\" is not in \"%s\"", G_STRLOC, part, text);                          \
    }                                                                                              \
    G_STMT_END

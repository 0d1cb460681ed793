#include "base/memory.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { SPARE_STACK_SIZE = 64 * 1024 };

static char last_words[80];
static size_t last_words_length;
static int exit_status;

void rl_report_no_memory(size_t count, size_t size, const char *what, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for %s (%zu x %zu bytes)",
                what, count, size);
    errno = 0; /* It is dealt with, so on_crash must not blame it for a later fault. */
}

/* Nothing on the way here or in here may allocate. */
static void give_up(void) {
    static atomic_flag ending = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&ending))
        pause(); /* Another thread is about to end the process. */
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, last_words, last_words_length);
    _exit(exit_status);
}

static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           void *data) {
    if (strstr(message, "failed to allocate") || strstr(message, "overflow allocating") ||
        g_str_has_prefix(message, "creating thread"))
        give_up();
    g_log_default_handler(domain, level, message, data);
}

/* With no room even for its message, GLib aborts or recurses until the stack overflows. Other
 * libraries use the NULL that they were given. */
static void on_crash(int number) {
    if (errno == ENOMEM)
        give_up();
    signal(number, SIG_DFL);
    raise(number);
}

/* Both of these leave alone what a sanitizer or a debugging tool has set up. */
static void catch_crash(int number) {
    struct sigaction old, ours = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    if (sigaction(number, NULL, &old) == 0 && old.sa_handler == SIG_DFL)
        sigaction(number, &ours, NULL);
}

static bool use_spare_stack(char stack[SPARE_STACK_SIZE]) {
    stack_t old;
    return sigaltstack(NULL, &old) == 0 && old.ss_flags & SS_DISABLE &&
           sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = SPARE_STACK_SIZE}, NULL) == 0;
}

void rl_exit_when_out_of_memory(const char *program, int status) {
    g_snprintf(last_words, sizeof last_words, "%s: not enough memory\n", program);
    last_words_length = strlen(last_words);
    exit_status = status;
    static char stack[SPARE_STACK_SIZE];
    use_spare_stack(stack);
    catch_crash(SIGABRT);
    catch_crash(SIGSEGV);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_fatal_error, NULL);
}

void rl_run_with_spare_stack(void (*work)(void *data), void *data) {
    char stack[SPARE_STACK_SIZE];
    bool in_use = use_spare_stack(stack);
    work(data);
    if (in_use)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

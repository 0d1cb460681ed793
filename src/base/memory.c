#include "base/memory.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static char last_words[80];
static size_t last_words_length;
static int exit_status;

/* Nothing on the way here or in here may allocate. */
static void give_up(void) {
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

/* With no room even to format its error, GLib aborts at once, as other libraries do. */
static void on_abort(int number) {
    if (errno == ENOMEM)
        give_up();
    raise(number);
}

void rl_exit_when_out_of_memory(const char *program, int status) {
    g_snprintf(last_words, sizeof last_words, "%s: not enough memory\n", program);
    last_words_length = strlen(last_words);
    exit_status = status;
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION,
                      on_fatal_error, NULL);
    struct sigaction action = {.sa_handler = on_abort, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGABRT, &action, NULL);
}

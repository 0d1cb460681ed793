#include "capture/layer/util/report.h"

#include "capture/layer/settings.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_BYTES = 4608, WARNING_BYTES = 400, MAX_WARNINGS = 64 };

/* Fixed in size, since one of the warnings is that there is no memory. */
static char warnings[MAX_WARNINGS][WARNING_BYTES];
static size_t warning_count;
static pthread_mutex_t warnings_lock = PTHREAD_MUTEX_INITIALIZER;

/* One write for a line, so that the lines of several processes do not mix. */
static bool append_status(const char *kind, const char *text) {
    const char *path = getenv(RL_ENV_STATUS);
    int file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600) : -1;
    if (file < 0)
        return false;
    char line[2 * TEXT_BYTES + 32];
    size_t length = (size_t)snprintf(line, sizeof line, "%s ", kind);
    for (; *text; text++) {
        if (*text == '\\' || *text == '\n')
            line[length++] = '\\';
        line[length++] = (char)(*text == '\n' ? 'n' : *text);
    }
    line[length++] = '\n';
    bool written = write(file, line, length) == (ssize_t)length;
    close(file);
    return written;
}

void rl_report(const char *kind, const char *format, ...) {
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (append_status(kind, text))
        return;
    if (!strcmp(kind, RL_STATUS_SAVED))
        fprintf(stderr, "raylens: saved %s\n", text);
    else if (!strcmp(kind, RL_STATUS_WARNING) || !strcmp(kind, RL_STATUS_ERROR))
        fprintf(stderr, "raylens: %s: %s\n", kind, text);
}

void rl_report_warning(const char *format, ...) {
    char text[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    pthread_mutex_lock(&warnings_lock);
    bool is_new = warning_count < MAX_WARNINGS;
    for (size_t i = 0; is_new && i < warning_count; i++)
        is_new = strcmp(warnings[i], text) != 0;
    if (is_new)
        memcpy(warnings[warning_count++], text, sizeof text);
    pthread_mutex_unlock(&warnings_lock);
    if (is_new)
        rl_report(RL_STATUS_WARNING, "%s", text);
}

const char *rl_report_kept_warning(size_t index) {
    pthread_mutex_lock(&warnings_lock);
    const char *warning = index < warning_count ? warnings[index] : NULL;
    pthread_mutex_unlock(&warnings_lock);
    return warning;
}

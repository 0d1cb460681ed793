/* The error domain of everything above the writer. A message names the file and the cause. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define RL_ERROR (rl_error_quark())

typedef enum {
    RL_ERROR_IO,
    RL_ERROR_FORMAT,  /* Not that kind of file, or damaged. */
    RL_ERROR_VERSION, /* Well formed, but newer or otherwise unsupported. */
    RL_ERROR_LIMIT,
    RL_ERROR_MEMORY,
    RL_ERROR_USAGE,
    RL_ERROR_CANCELLED,
} RlErrorCode;

GQuark rl_error_quark(void);

/* Sets `error` and gives false, so that a caller can `return rl_fail(...)`. It is a macro so that
 * static analysis sees the result. */
#define rl_fail(error, code, ...) (g_set_error(error, RL_ERROR, code, __VA_ARGS__), false)

/* Zeroed memory for a size that came from a file; free it with g_free. Returns NULL only on
 * failure, also for a count of 0. `what` completes "not enough memory for ...". */
void *rl_try_alloc(size_t count, size_t size, const char *what, GError **error) G_GNUC_MALLOC;
#define rl_try_new(Type, count, what, error)                                                       \
    ((Type *)rl_try_alloc(count, sizeof(Type), what, error))
/* The error of rl_try_alloc, for memory that is got in another way. */
void rl_report_no_memory(size_t count, size_t size, const char *what, GError **error);

#include "base/error.h"

/* Not G_DEFINE_QUARK, whose cache threads would write without a lock. */
GQuark rl_error_quark(void) {
    return g_quark_from_static_string("raylens-error-quark");
}

void rl_report_no_memory(size_t count, size_t size, const char *what, GError **error) {
    g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for %s (%zu x %zu bytes)",
                what, count, size);
}

void *rl_try_alloc(size_t count, size_t size, const char *what, GError **error) {
    void *memory = g_try_malloc0_n(MAX(count, 1), MAX(size, 1));
    if (!memory)
        rl_report_no_memory(count, size, what, error);
    return memory;
}

#include "base/error.h"

G_DEFINE_QUARK(raylens_error, rl_error)

void *rl_try_alloc(size_t count, size_t size, const char *what, GError **error) {
    void *memory = g_try_malloc0_n(MAX(count, 1), MAX(size, 1));
    if (!memory)
        g_set_error(error, RL_ERROR, RL_ERROR_MEMORY, "not enough memory for %s (%zu x %zu bytes)",
                    what, count, size);
    return memory;
}

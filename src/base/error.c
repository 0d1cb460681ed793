#include "base/error.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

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
#ifdef MADV_HUGEPAGE
    /* Rays reach all over a capture's arrays, so with small pages most reads miss the TLB. */
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE, bytes = count * size;
    if (memory && bytes >= skipped + HUGE_PAGE)
        madvise((char *)memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

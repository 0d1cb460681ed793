/* Reference counting for shared, read-only data. It uses C11 atomics, which ThreadSanitizer
 * understands, where it would not see inside GLib's reference-counted boxes. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Zero means one reference, so a zeroed struct starts out owned by its creator. */
typedef struct {
    atomic_uint extra;
} RlRefCount;

static inline void rl_ref_acquire(RlRefCount *count) {
    atomic_fetch_add(&count->extra, 1);
}

/* True when that was the last reference. */
static inline bool rl_ref_release(RlRefCount *count) {
    return atomic_fetch_sub(&count->extra, 1) == 0;
}

/* A reference count. Unlike GLib's, it serves the layer too, and ThreadSanitizer sees inside it. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

/* Zero means one reference, so a zeroed struct starts out owned by its creator. */
typedef struct {
    atomic_uint extra;
} RlRefCount;

static inline void rl_ref_acquire(RlRefCount *count) {
    atomic_fetch_add_explicit(&count->extra, 1, memory_order_relaxed);
}

/* Takes a reference to any object that counts its `references`, and returns it. Accepts NULL. */
#define rl_ref(object)                                                                             \
    ({                                                                                             \
        __typeof__(*(object)) *object_ = (object);                                                 \
        if (object_)                                                                               \
            rl_ref_acquire(&object_->references);                                                  \
        object_;                                                                                   \
    })

/* True when that was the last reference. */
static inline bool rl_ref_release(RlRefCount *count) {
    return atomic_fetch_sub_explicit(&count->extra, 1, memory_order_acq_rel) == 0;
}

/* A mutex held to the end of a scope. It is a pthread one since ThreadSanitizer cannot see
 * inside GLib's. */
#pragma once

#include <pthread.h>

static inline pthread_mutex_t *rl_lock_take(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void rl_lock_release(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it is a declaration. */
#define RL_LOCKED(mutex)                                                                           \
    __attribute__((cleanup(rl_lock_release), unused)) pthread_mutex_t *rl_held = rl_lock_take(mutex)
/* NOLINTEND(bugprone-macro-parentheses) */

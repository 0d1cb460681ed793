/* Damage costs only the part of a capture that it is in. Not every failure to read is damage. */
#pragma once

#include "base/error.h"

/* True, with `*failure` left alone, if it is NULL or tells of damage. Running out of memory and
 * being cancelled end the whole load instead: they move to `error`. */
static inline bool rl_can_go_on_after(GError **failure, GError **error) {
    if (!g_error_matches(*failure, RL_ERROR, RL_ERROR_MEMORY) &&
        !g_error_matches(*failure, RL_ERROR, RL_ERROR_CANCELLED))
        return true;
    g_propagate_error(error, g_steal_pointer(failure));
    return false;
}

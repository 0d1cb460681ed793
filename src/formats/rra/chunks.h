/* The chunks of one id, in the order that gives them their numbers. */
#pragma once

#include "formats/container.h"

/* An array of const RlChunk. Fails if there are more than `limit`, if one has a major version
 * outside the range, or if together they are larger than the file could hold without sharing
 * bytes, which would let a small file ask for any amount of work. */
GPtrArray *rl_rra_chunks(const RlContainer *container, const char *id, uint32_t limit,
                         uint32_t lowest_major, uint32_t highest_major, GError **error);

/* Whether an error must end the whole load, where others cost only the part being read. */
static inline bool rl_rra_error_is_fatal(const GError *error) {
    return error->code == RL_ERROR_CANCELLED || error->code == RL_ERROR_MEMORY;
}

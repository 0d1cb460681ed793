/* The chunks of one id, in the order that gives them their numbers. */
#pragma once

#include "load/formats/container.h"

typedef struct {
    const RlChunk **items;
    uint32_t count;
} RlRraChunks;

/* Fails if there are more than `limit`, if one has a major version outside the range, or if
 * together they are larger than the file could hold without sharing bytes, which would let a small
 * file ask for any amount of work. Clear `found` in either case. */
bool rl_rra_chunks_find(const RlContainer *container, const char *id, uint32_t limit,
                        uint32_t lowest_major, uint32_t highest_major, RlRraChunks *found,
                        GError **error);
void rl_rra_chunks_clear(RlRraChunks *chunks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRraChunks, rl_rra_chunks_clear)

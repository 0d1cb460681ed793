#include "load/formats/rra/chunks.h"

#include "base/text.h"

#include <string.h>

/* A damaged index entry or two may point at the bytes of others. */
enum { TOLERATED_OVERLAP = 4 };

static bool check_overlap(const RlContainer *container, const char *id, const RlRraChunks *found,
                          GError **error) {
    uint64_t file_size = rl_container_file_size(container), stored = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        /* A chunk that is larger than the file is damage, which shows when it is read. */
        const RlChunk *chunk = found->items[i];
        stored += chunk->stored_size <= file_size ? chunk->stored_size : 0;
        stored += chunk->header_size <= file_size ? chunk->header_size : 0;
    }
    return stored / TOLERATED_OVERLAP <= file_size ||
           rl_fail(error, RL_ERROR_FORMAT,
                   "its %s chunks overlap: they add up to %s in a file of %s", id,
                   rl_text_bytes(stored).text, rl_text_bytes(file_size).text);
}

bool rl_rra_chunks_find(const RlContainer *container, const char *id, uint32_t limit,
                        uint32_t lowest_major, uint32_t highest_major, RlRraChunks *found,
                        GError **error) {
    size_t count, matches = 0;
    const RlChunk *chunks = rl_container_chunks(container, &count);
    for (size_t i = 0; i < count; i++)
        matches += strcmp(chunks[i].id, id) == 0;
    if (matches > limit)
        return rl_fail(error, RL_ERROR_LIMIT, "it has %s %s chunks, and the limit is %s",
                       rl_text_count(matches).text, id, rl_text_count(limit).text);
    *found = (RlRraChunks){rl_try_new(const RlChunk *, matches, "the index", error), 0};
    if (!found->items)
        return false;
    for (const RlChunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (strcmp(chunk->id, id) != 0)
            continue;
        uint32_t major = chunk->version >> 16;
        if (major < lowest_major || major > highest_major)
            return rl_fail(error, RL_ERROR_VERSION,
                           "%s chunk %u has version %u.%u; the versions supported are %u.x to %u.x",
                           id, found->count, major, chunk->version & 0xFFFF, lowest_major,
                           highest_major);
        found->items[found->count++] = chunk;
    }
    return check_overlap(container, id, found, error);
}

void rl_rra_chunks_clear(RlRraChunks *chunks) {
    g_free(chunks->items);
}

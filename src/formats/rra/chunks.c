#include "formats/rra/chunks.h"

#include "base/text.h"

#include <string.h>

GPtrArray *rl_rra_chunks(const RlContainer *container, const char *id, uint32_t limit,
                         uint32_t lowest_major, uint32_t highest_major, GError **error) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    uint64_t file_size = rl_container_file_size(container), stored = 0;
    size_t count;
    const RlChunk *chunks = rl_container_chunks(container, &count);
    for (const RlChunk *chunk = chunks; chunk < chunks + count; chunk++) {
        if (strcmp(chunk->id, id) != 0)
            continue;
        uint32_t major = chunk->version >> 16;
        if (major < lowest_major || major > highest_major) {
            g_set_error(error, RL_ERROR, RL_ERROR_VERSION,
                        "%s chunk %u has version %u.%u; the versions supported are %u.x to %u.x",
                        id, found->len, major, chunk->version & 0xFFFF, lowest_major,
                        highest_major);
            return NULL;
        }
        /* A chunk that is larger than the file is damage, which shows when it is read. */
        stored += chunk->stored_size <= file_size ? chunk->stored_size : 0;
        stored += chunk->header_size <= file_size ? chunk->header_size : 0;
        g_ptr_array_add(found, (gpointer)chunk);
    }
    if (found->len > limit)
        g_set_error(error, RL_ERROR, RL_ERROR_LIMIT, "it has %s %s chunks, and the limit is %s",
                    rl_text_count(found->len).text, id, rl_text_count(limit).text);
    else if (stored / 4 > file_size)
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    "its %s chunks overlap: they add up to %s in a file of %s", id,
                    rl_text_bytes(stored).text, rl_text_bytes(file_size).text);
    else
        return g_steal_pointer(&found);
    return NULL;
}

/* Reads the RDF container that .rlcap and .rra share. Thread-safe. It reads with pread, so a file
 * that is cut short while open gives errors, not signals. Messages leave the file's name to
 * rl_capture_load. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct {
    char id[17];
    bool compressed;
    uint32_t version;
    uint64_t header_offset, header_size;
    uint64_t data_offset, stored_size;
    uint64_t data_size; /* After decompression. */
    bool malformed;     /* Its index entry breaks the container's rules, so it cannot be read. */
} RlChunk;

typedef struct RlContainer RlContainer;

/* Reads the index. A chunk that lies outside the file fails only when it is read. */
RlContainer *rl_container_open(const char *path, GError **error);
RlContainer *rl_container_ref(RlContainer *container);
void rl_container_unref(RlContainer *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlContainer, rl_container_unref)

uint64_t rl_container_file_size(const RlContainer *container);
/* In index order. */
const RlChunk *rl_container_chunks(const RlContainer *container, size_t *count);
/* The first chunk with that id, or NULL. */
const RlChunk *rl_container_find(const RlContainer *container, const char *id);

/* Fails if the chunk's data lies outside the file, or claims to expand past the limits. Every
 * read checks this; call it before trusting `data_size` for anything else. */
bool rl_container_check_data(const RlContainer *container, const RlChunk *chunk, GError **error);
/* Exactly `size` bytes of the file. */
bool rl_container_read_at(const RlContainer *container, uint64_t offset, void *buffer, size_t size,
                          GError **error);

/* Fails once the file has been written to. Call it after reading what has no checksum. Replacing
 * the file by renaming another does not change the one that is open. */
bool rl_container_check_unchanged(const RlContainer *container, GError **error);
/* Starts fetching bytes that will be read soon, without waiting for them. */
void rl_container_prefetch(const RlContainer *container, uint64_t offset, size_t size);

GBytes *rl_container_read_header(RlContainer *container, const RlChunk *chunk, GError **error);
/* The whole data, decompressed. Refuses a size past the limits before allocating it. */
GBytes *rl_container_read_data(RlContainer *container, const RlChunk *chunk, GError **error);

/* Making a zstd decoder costs more than decoding a small chunk, so the container keeps a few. */
struct ZSTD_DCtx_s *rl_container_take_decoder(RlContainer *container);
void rl_container_return_decoder(RlContainer *container, struct ZSTD_DCtx_s *decoder);

/* A chunk's data from start to end, in bounded memory. For one thread at a time. */
typedef struct RlChunkStream RlChunkStream;

RlChunkStream *rl_chunk_stream_open(RlContainer *container, const RlChunk *chunk, GError **error);
/* `got` is below `size` only at the end of the data or on failure, when it counts the good bytes.
 * A NULL buffer skips, which costs nothing in a chunk that is not compressed. */
bool rl_chunk_stream_read(RlChunkStream *stream, void *buffer, size_t size, size_t *got,
                          GError **error);
void rl_chunk_stream_free(RlChunkStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlChunkStream, rl_chunk_stream_free)

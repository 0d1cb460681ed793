/* The container as it is on disk, compression included. Both ways to read a chunk must agree. */
#include "load/formats/container.h"
#include "fuzz/fuzz.h"

enum { MAX_BYTES = 1 << 20, MAX_CHUNKS = 32 };

static void read_chunk(RlContainer *container, const RlChunk *chunk) {
    g_autoptr(GBytes) header = rl_container_read_header(container, chunk, NULL);
    g_assert_true(!header || g_bytes_get_size(header) == chunk->header_size);
    g_autoptr(GBytes) whole =
        chunk->data_size <= MAX_BYTES ? rl_container_read_data(container, chunk, NULL) : NULL;
    g_autoptr(RlChunkStream) stream = rl_chunk_stream_open(container, chunk, NULL);
    size_t size = whole ? g_bytes_get_size(whole) : 4096, got = 0;
    g_autofree void *streamed = g_malloc(size + 1);
    bool read = stream && rl_chunk_stream_read(stream, streamed, size, &got, NULL);
    if (whole && read && size > 0)
        g_assert_cmpmem(streamed, got, g_bytes_get_data(whole, NULL), size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(RlContainer) container = rl_container_open(rl_fuzz_file(data, size), NULL);
    size_t count = 0;
    const RlChunk *chunks = container ? rl_container_chunks(container, &count) : NULL;
    for (size_t i = 0; i < MIN(count, MAX_CHUNKS); i++)
        read_chunk(container, &chunks[i]);
    return 0;
}

/* The data of a chunk, piece by piece or whole. */
#include "load/formats/container.h"

#include "base/text.h"
#include "capture/writer/limits.h"

#include <zstd.h>
#include <zstd_errors.h>

enum { INPUT_SIZE = 256 << 10, SKIP_SIZE = 16 << 10, FIRST_ALLOCATION = 4 << 20 };

struct RlChunkStream {
    RlContainer *container;
    RlChunk chunk;
    uint64_t delivered; /* Bytes of data handed out or skipped. */

    ZSTD_DCtx *zstd;
    uint64_t fetched; /* Stored bytes read from the file. */
    uint8_t *input_buffer;
    ZSTD_inBuffer input;
    bool inside_frame;
};

static bool fail_for_memory(const RlChunk *chunk, GError **error) {
    return rl_fail(error, RL_ERROR_MEMORY, "not enough memory for chunk %s (%s)", chunk->id,
                   rl_text_bytes(chunk->data_size).text);
}

RlChunkStream *rl_chunk_stream_open(RlContainer *container, const RlChunk *chunk, GError **error) {
    if (!rl_container_check_data(container, chunk, error))
        return NULL;
    RlChunkStream *stream = g_new0(RlChunkStream, 1);
    stream->container = rl_container_ref(container);
    stream->chunk = *chunk;
    if (chunk->compressed) {
        stream->zstd = rl_container_take_decoder(container);
        stream->input_buffer = g_try_malloc((size_t)MIN(chunk->stored_size, INPUT_SIZE) + 1);
        if (!stream->zstd || !stream->input_buffer) {
            rl_chunk_stream_free(stream);
            (void)fail_for_memory(chunk, error);
            return NULL;
        }
    }
    return stream;
}

void rl_chunk_stream_free(RlChunkStream *stream) {
    if (!stream)
        return;
    rl_container_return_decoder(stream->container, stream->zstd);
    g_free(stream->input_buffer);
    rl_container_unref(stream->container);
    g_free(stream);
}

static bool input_is_spent(const RlChunkStream *stream) {
    return stream->input.pos == stream->input.size && stream->fetched == stream->chunk.stored_size;
}

/* One step of the decoder, after fetching more input if it has used all that it had. */
static bool decompress_some(RlChunkStream *stream, ZSTD_outBuffer *output, GError **error) {
    const RlChunk *chunk = &stream->chunk;
    if (stream->input.pos == stream->input.size) {
        size_t size = (size_t)MIN(chunk->stored_size - stream->fetched, INPUT_SIZE);
        if (!rl_container_read_at(stream->container, chunk->data_offset + stream->fetched,
                                  stream->input_buffer, size, error))
            return false;
        stream->fetched += size;
        stream->input = (ZSTD_inBuffer){stream->input_buffer, size, 0};
    }
    bool spent = input_is_spent(stream);
    size_t before = output->pos;
    size_t result = ZSTD_decompressStream(stream->zstd, output, &stream->input);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return fail_for_memory(chunk, error);
    if (ZSTD_isError(result))
        return rl_fail(error, RL_ERROR_FORMAT, "chunk %s is corrupt: it does not decompress (%s)",
                       chunk->id, ZSTD_getErrorName(result));
    stream->inside_frame = result != 0;
    return !spent || output->pos > before ||
           rl_fail(error, RL_ERROR_FORMAT, "chunk %s is corrupt: its compressed data ends early",
                   chunk->id);
}

static bool decompress(RlChunkStream *stream, uint8_t *buffer, size_t size, size_t *got,
                       GError **error) {
    uint8_t skipped[SKIP_SIZE];
    bool ok = true;
    while (ok && *got < size) {
        ZSTD_outBuffer output = {skipped, MIN(size - *got, sizeof skipped), 0};
        if (buffer)
            output = (ZSTD_outBuffer){buffer + *got, size - *got, 0};
        ok = decompress_some(stream, &output, error);
        *got += output.pos;
    }
    return ok;
}

bool rl_chunk_stream_read(RlChunkStream *stream, void *buffer, size_t size, size_t *got,
                          GError **error) {
    const RlChunk *chunk = &stream->chunk;
    size = (size_t)MIN(size, chunk->data_size - stream->delivered);
    *got = 0;
    bool ok = true;
    if (chunk->compressed) {
        ok = decompress(stream, buffer, size, got, error);
    } else {
        ok = !buffer ||
             rl_container_read_at(stream->container, chunk->data_offset + stream->delivered, buffer,
                                  size, error);
        *got = ok ? size : 0;
    }
    stream->delivered += *got;
    return ok;
}

/* Runs the decoder to the end of its frame, where zstd keeps its own checksum. */
static bool check_end(RlChunkStream *stream, GError **error) {
    while (stream->inside_frame) {
        uint8_t extra;
        ZSTD_outBuffer output = {&extra, 1, 0};
        if (!decompress_some(stream, &output, error))
            return false;
        if (output.pos > 0)
            return rl_fail(error, RL_ERROR_FORMAT,
                           "chunk %s is corrupt: it holds more than the index says",
                           stream->chunk.id);
    }
    return true;
}

/* The buffer grows with what really decompresses, so a false size costs little. */
static bool read_whole(RlChunkStream *stream, uint8_t **bytes, GError **error) {
    const RlChunk *chunk = &stream->chunk;
    if (chunk->data_size > MIN(RL_MAX_CHUNK_SIZE, SIZE_MAX / 2))
        return rl_fail(error, RL_ERROR_LIMIT, "chunk %s holds %s, and the limit is %s", chunk->id,
                       rl_text_bytes(chunk->data_size).text, rl_text_bytes(RL_MAX_CHUNK_SIZE).text);
    size_t size = 0;
    do {
        uint64_t step = MAX(MAX(size, FIRST_ALLOCATION), chunk->stored_size);
        size_t capacity = (size_t)MIN(size + step, chunk->data_size), got = 0;
        uint8_t *larger = g_try_realloc(*bytes, MAX(capacity, 1));
        if (!larger)
            return fail_for_memory(chunk, error);
        *bytes = larger;
        if (!rl_chunk_stream_read(stream, larger + size, capacity - size, &got, error))
            return false;
        size = capacity;
    } while (size < chunk->data_size);
    return check_end(stream, error);
}

GBytes *rl_container_read_data(RlContainer *container, const RlChunk *chunk, GError **error) {
    RlChunkStream *stream = rl_chunk_stream_open(container, chunk, error);
    g_autofree uint8_t *bytes = NULL;
    bool whole = stream && read_whole(stream, &bytes, error);
    rl_chunk_stream_free(stream);
    if (!whole)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), (size_t)chunk->data_size);
}

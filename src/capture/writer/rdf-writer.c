#include "capture/writer/rdf-writer.h"

#include "capture/writer/buffer.h"
#include "capture/writer/limits.h"
#include "capture/writer/temporary-file.h"
#include "capture/writer/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <zstd.h>

enum { COMPRESSION_LEVEL = 1, OUTPUT_SIZE = 256 << 10, SHOWN_PATH_SIZE = 640 };

struct RlRdfWriter {
    RlTemporaryFile file;
    char shown_path[SHOWN_PATH_SIZE];
    bool failed;
    RlError error;
    uint64_t position;
    RlBuffer index;
    ZSTD_CCtx *zstd;

    /* The open chunk. */
    bool compressing;
    uint64_t data_offset, data_size;
    uint8_t output[OUTPUT_SIZE];
};

bool rl_rdf_writer_fail(RlRdfWriter *writer, const char *format, ...) {
    if (writer->failed)
        return false;
    char cause[sizeof writer->error.message - SHOWN_PATH_SIZE - 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(writer->error.message, sizeof writer->error.message, "%s: %s", writer->shown_path,
             cause);
    rl_utf8_make_printable(writer->error.message);
    writer->failed = true;
    return false;
}

bool rl_rdf_writer_failed(const RlRdfWriter *writer) {
    return writer->failed;
}

static void fail_to_write(RlRdfWriter *writer) {
    rl_rdf_writer_fail(writer, "cannot write: %s", strerror(errno));
}

static void put(RlRdfWriter *writer, const void *bytes, size_t size) {
    if (!writer->failed && size > 0 && fwrite(bytes, 1, size, writer->file.stream) != size)
        fail_to_write(writer);
    writer->position += size;
}

static void put_file_header(RlRdfWriter *writer, uint64_t index_offset, uint64_t index_size) {
    uint8_t header[RL_RDF_HEADER_SIZE] = RL_RDF_MAGIC;
    rl_store_u32(header + 8, RL_RDF_VERSION);
    rl_store_u64(header + 16, index_offset);
    rl_store_u64(header + 24, index_size);
    put(writer, header, sizeof header);
}

static void start(RlRdfWriter *writer, const char *path) {
    const char *obstacle = rl_temporary_file_obstacle(path);
    writer->zstd = ZSTD_createCCtx();
    if (obstacle)
        rl_rdf_writer_fail(writer, "cannot write: %s", obstacle);
    else if (!writer->zstd)
        rl_rdf_writer_fail(writer, "not enough memory to start writing");
    else if (!rl_temporary_file_open(&writer->file, path))
        fail_to_write(writer);
    else
        ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    put_file_header(writer, 0, 0);
}

RlRdfWriter *rl_rdf_writer_open(const char *path, RlError *error) {
    RlRdfWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        if (error)
            *error = (RlError){"not enough memory to start writing"};
        return NULL;
    }
    path = path ? path : "";
    snprintf(writer->shown_path, sizeof writer->shown_path, "%s", *path ? path : "\"\"");
    start(writer, path);
    if (!writer->failed)
        return writer;
    rl_rdf_writer_finish(writer, error);
    return NULL;
}

void rl_rdf_writer_begin(RlRdfWriter *writer, const RlRdfChunk *chunk) {
    if (writer->index.count / RL_RDF_ENTRY_SIZE >= RL_MAX_CHUNKS)
        rl_rdf_writer_fail(writer, "a file holds at most %u chunks", RL_MAX_CHUNKS);
    if (strlen(chunk->id) > RL_RDF_ID_SIZE)
        rl_rdf_writer_fail(writer, "the chunk id %s is too long", chunk->id);
    uint8_t *entry = writer->failed ? NULL : rl_buffer_extend(&writer->index, 1, RL_RDF_ENTRY_SIZE);
    if (!entry) {
        rl_rdf_writer_fail(writer, "not enough memory for the index");
        return;
    }
    memset(entry, 0, RL_RDF_ENTRY_SIZE);
    for (size_t i = 0; chunk->id[i]; i++)
        entry[i] = (uint8_t)chunk->id[i];
    entry[16] = (uint8_t)chunk->compression;
    rl_store_u32(entry + 20, chunk->version);
    rl_store_u64(entry + 24, writer->position);
    rl_store_u64(entry + 32, chunk->header_size);
    put(writer, chunk->header, chunk->header_size);
    writer->compressing = chunk->compression == RL_RDF_ZSTD;
    writer->data_offset = writer->position;
    writer->data_size = 0;
}

static void compress(RlRdfWriter *writer, const void *data, size_t size, ZSTD_EndDirective mode) {
    ZSTD_inBuffer input = {data, size, 0};
    for (bool more = true; more && !writer->failed;) {
        ZSTD_outBuffer output = {writer->output, sizeof writer->output, 0};
        size_t left = ZSTD_compressStream2(writer->zstd, &output, &input, mode);
        if (ZSTD_isError(left))
            rl_rdf_writer_fail(writer, "cannot compress: %s", ZSTD_getErrorName(left));
        put(writer, writer->output, output.pos);
        more = mode == ZSTD_e_end ? left > 0 : input.pos < input.size;
    }
}

static void write_data(RlRdfWriter *writer, const void *data, size_t size, ZSTD_EndDirective mode) {
    writer->data_size += size;
    if (writer->compressing)
        compress(writer, data, size, mode);
    else
        put(writer, data, size);
}

void rl_rdf_writer_write(RlRdfWriter *writer, const void *data, size_t size) {
    write_data(writer, data, size, ZSTD_e_continue);
}

/* Readers refuse what expands too far, so very regular data is padded with skippable frames. */
static void pad_to_expansion_limit(RlRdfWriter *writer) {
    enum { FRAME_HEADER = 8 };
    uint64_t end = writer->data_offset + writer->data_size / RL_MAX_EXPANSION + 1;
    while (writer->position < end) {
        uint64_t missing = end - writer->position;
        size_t size = missing < OUTPUT_SIZE / 2 ? (size_t)missing : OUTPUT_SIZE / 2;
        rl_store_u32(writer->output, ZSTD_MAGIC_SKIPPABLE_START);
        rl_store_u32(writer->output + 4, (uint32_t)size);
        memset(writer->output + FRAME_HEADER, 0, size);
        put(writer, writer->output, FRAME_HEADER + size);
    }
}

static void end_chunk(RlRdfWriter *writer, const void *last_data, size_t size) {
    write_data(writer, last_data, size, ZSTD_e_end);
    if (writer->failed)
        return;
    if (writer->compressing)
        pad_to_expansion_limit(writer);
    uint8_t *entry = writer->index.items + writer->index.count - RL_RDF_ENTRY_SIZE;
    rl_store_u64(entry + 40, writer->data_offset);
    rl_store_u64(entry + 48, writer->position - writer->data_offset);
    rl_store_u64(entry + 56, writer->compressing ? writer->data_size : 0);
}

void rl_rdf_writer_end(RlRdfWriter *writer) {
    end_chunk(writer, NULL, 0);
}

void rl_rdf_writer_add(RlRdfWriter *writer, const RlRdfChunk *chunk, const void *data,
                       size_t size) {
    rl_rdf_writer_begin(writer, chunk);
    end_chunk(writer, data, size);
}

bool rl_rdf_writer_finish(RlRdfWriter *writer, RlError *error) {
    uint64_t index_offset = writer->position;
    put(writer, writer->index.items, writer->index.count);
    if (!writer->failed && fseek(writer->file.stream, 0, SEEK_SET) != 0)
        fail_to_write(writer);
    put_file_header(writer, index_offset, writer->index.count);
    if (!writer->failed && !rl_temporary_file_commit(&writer->file))
        fail_to_write(writer);
    bool ok = !writer->failed;
    if (!ok && error)
        *error = writer->error;
    rl_rdf_writer_discard(writer);
    return ok;
}

void rl_rdf_writer_discard(RlRdfWriter *writer) {
    if (!writer)
        return;
    rl_temporary_file_clear(&writer->file);
    rl_buffer_clear(&writer->index);
    ZSTD_freeCCtx(writer->zstd);
    free(writer);
}

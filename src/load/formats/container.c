#include "load/formats/container.h"

#include "base/lfs.h"
#include "base/text.h"
#include "capture/writer/limits.h"
#include "capture/writer/rdf.h"
#include "capture/writer/ref.h"
#include "load/formats/load.h"
#include "load/formats/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum { MAX_CHUNK_HEADER = 1 << 20, ENTRIES_PER_READ = 256 };
enum { SPARE_DECODERS = 8, MAX_SPARE_DECODER_SIZE = 4 << 20 };

struct RlContainer {
    int descriptor;
    uint64_t file_size;
    struct timespec modified;
    RlChunk *chunks;
    size_t chunk_count;
    _Atomic(ZSTD_DCtx *) decoders[SPARE_DECODERS];
    RlRefCount references;
};

static bool fail_to_open(GError **error) {
    if (errno == ENOENT)
        return rl_fail(error, RL_ERROR_IO, "no such file");
    return rl_fail(error, RL_ERROR_IO, "cannot open: %s", g_strerror(errno));
}

static bool check_regular(const struct stat *status, GError **error) {
    if (S_ISDIR(status->st_mode))
        return rl_fail(error, RL_ERROR_IO, "it is a folder, not a capture");
    return S_ISREG(status->st_mode) ||
           rl_fail(error, RL_ERROR_IO, "it is a pipe, socket or device, not a regular file");
}

/* Merely opening a device can act on it, so look first; and again after, in case it was swapped. */
static RlContainer *open_file(const char *path, GError **error) {
    struct stat status;
    if (!(stat(path, &status) == 0 ? check_regular(&status, error) : fail_to_open(error)))
        return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    bool opened = descriptor >= 0 && fstat(descriptor, &status) == 0;
    if (!(opened ? check_regular(&status, error) : fail_to_open(error))) {
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    RlContainer *container = g_new0(RlContainer, 1);
    container->descriptor = descriptor;
    container->file_size = (uint64_t)status.st_size;
    container->modified = status.st_mtim;
    return container;
}

bool rl_container_read_at(const RlContainer *container, uint64_t offset, void *buffer, size_t size,
                          GError **error) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(container->descriptor, (uint8_t *)buffer + done, size - done,
                            (off_t)(offset + done));
        if (got == 0)
            return rl_fail(error, RL_ERROR_FORMAT, "the file was cut off while it was open");
        if (got < 0 && errno != EINTR)
            return rl_fail(error, RL_ERROR_IO, "cannot read: %s", g_strerror(errno));
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool rl_container_check_unchanged(const RlContainer *container, GError **error) {
    struct stat status;
    if (fstat(container->descriptor, &status) != 0)
        return rl_fail(error, RL_ERROR_IO, "cannot read: %s", g_strerror(errno));
    return ((uint64_t)status.st_size == container->file_size &&
            status.st_mtim.tv_sec == container->modified.tv_sec &&
            status.st_mtim.tv_nsec == container->modified.tv_nsec) ||
           rl_fail(error, RL_ERROR_FORMAT, "the file was changed while it was open");
}

static bool starts_with_magic(const uint8_t *bytes, size_t size) {
    size = MIN(size, RL_RDF_MAGIC_SIZE);
    return memcmp(bytes, RL_RDF_MAGIC, size) == 0 || memcmp(bytes, RL_RDF_OLD_MAGIC, size) == 0;
}

bool rl_is_capture_file(const char *path) {
    RlContainer *container = open_file(path, NULL);
    uint8_t magic[RL_RDF_MAGIC_SIZE];
    bool readable = container && rl_container_read_at(container, 0, magic, sizeof magic, NULL);
    rl_container_unref(container);
    return readable && starts_with_magic(magic, sizeof magic);
}

static bool lies_in_file(const RlContainer *container, uint64_t offset, uint64_t size) {
    return size == 0 || (offset <= container->file_size && size <= container->file_size - offset);
}

static bool read_file_header(const RlContainer *container, uint64_t *index_offset,
                             uint64_t *index_size, GError **error) {
    uint8_t bytes[RL_RDF_HEADER_SIZE] = {0};
    size_t size = (size_t)MIN(container->file_size, sizeof bytes);
    if (size == 0)
        return rl_fail(error, RL_ERROR_FORMAT, "the file is empty");
    if (!rl_container_read_at(container, 0, bytes, size, error) ||
        !rl_check_not_lfs_pointer(bytes, size, error))
        return false;
    if (!starts_with_magic(bytes, size))
        return rl_fail(error, RL_ERROR_FORMAT, "not a capture: it is neither a .rlcap nor a .rra");
    if (size < sizeof bytes)
        return rl_fail(error, RL_ERROR_FORMAT, "the file is cut off inside its header");

    uint32_t version = rl_load_u32(bytes + 8);
    if (version != RL_RDF_VERSION)
        return rl_fail(error, RL_ERROR_VERSION,
                       "container version %u is %s than version %d, which is the one supported",
                       version, version > RL_RDF_VERSION ? "newer" : "older", RL_RDF_VERSION);
    *index_offset = rl_load_u64(bytes + 16);
    *index_size = rl_load_u64(bytes + 24);
    return true;
}

static bool check_index_place(const RlContainer *container, uint64_t offset, uint64_t size,
                              GError **error) {
    if (offset == 0 && size == 0)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the file is cut off: its writer stopped before adding the index");
    if (offset < RL_RDF_HEADER_SIZE || offset > INT64_MAX || size > INT64_MAX ||
        size % RL_RDF_ENTRY_SIZE != 0)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the file is corrupt: its header gives an impossible place for the index");
    if (!lies_in_file(container, offset, size))
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the file is cut off: it has %s bytes, and its index ends at byte %s",
                       rl_text_count(container->file_size).text, rl_text_count(offset + size).text);
    return size / RL_RDF_ENTRY_SIZE <= RL_MAX_CHUNKS ||
           rl_fail(error, RL_ERROR_LIMIT, "it has %s chunks, and the limit is %s",
                   rl_text_count(size / RL_RDF_ENTRY_SIZE).text, rl_text_count(RL_MAX_CHUNKS).text);
}

static RlChunk parse_entry(const uint8_t entry[RL_RDF_ENTRY_SIZE]) {
    RlChunk chunk = {
        .compressed = entry[16] == RL_RDF_ZSTD,
        .malformed = entry[16] > RL_RDF_ZSTD,
        .version = rl_load_u32(entry + 20),
        .header_offset = rl_load_u64(entry + 24),
        .header_size = rl_load_u64(entry + 32),
        .data_offset = rl_load_u64(entry + 40),
        .stored_size = rl_load_u64(entry + 48),
    };
    chunk.data_size = chunk.compressed ? rl_load_u64(entry + 56) : chunk.stored_size;
    /* Ids appear in messages, and every id that means something is plain ASCII. */
    for (size_t i = 0; i < RL_RDF_ID_SIZE && entry[i]; i++)
        chunk.id[i] = (char)(g_ascii_isprint(entry[i]) ? entry[i] : '?');
    return chunk;
}

static bool read_index(RlContainer *container, uint64_t offset, size_t count, GError **error) {
    container->chunks = rl_try_new(RlChunk, count, "the index", error);
    if (!container->chunks)
        return false;
    while (container->chunk_count < count) {
        uint8_t entries[ENTRIES_PER_READ * RL_RDF_ENTRY_SIZE];
        size_t size = MIN(count - container->chunk_count, ENTRIES_PER_READ) * RL_RDF_ENTRY_SIZE;
        if (!rl_container_read_at(container, offset, entries, size, error))
            return false;
        for (size_t at = 0; at < size; at += RL_RDF_ENTRY_SIZE)
            container->chunks[container->chunk_count++] = parse_entry(entries + at);
        offset += size;
    }
    return true;
}

static bool expands_too_far(uint64_t stored_size, uint64_t data_size, uint64_t allowance) {
    return data_size > allowance && (data_size - allowance) / RL_MAX_EXPANSION > stored_size;
}

bool rl_container_check_data(const RlContainer *container, const RlChunk *chunk, GError **error) {
    if (chunk->malformed)
        return rl_fail(error, RL_ERROR_FORMAT, "chunk %s has an unknown compression", chunk->id);
    if (!lies_in_file(container, chunk->data_offset, chunk->stored_size))
        return rl_fail(error, RL_ERROR_FORMAT, "chunk %s is cut off by the end of the file",
                       chunk->id);
    /* One false size is damage to its own chunk, so it must not count against the whole file. */
    bool too_far = expands_too_far(chunk->stored_size, chunk->data_size, RL_CHUNK_ALLOWANCE) ||
                   expands_too_far(container->file_size, chunk->data_size, RL_FILE_ALLOWANCE);
    return !too_far ||
           rl_fail(error, RL_ERROR_LIMIT,
                   "chunk %s claims to expand from %s to %s, past the limit of %u times", chunk->id,
                   rl_text_bytes(chunk->stored_size).text, rl_text_bytes(chunk->data_size).text,
                   RL_MAX_EXPANSION);
}

/* Many chunks that are each within the limit, perhaps on the same bytes, are a bomb too. */
static bool check_total_expansion(const RlContainer *container, GError **error) {
    uint64_t total = 0;
    for (size_t i = 0; i < container->chunk_count; i++) {
        if (rl_container_check_data(container, &container->chunks[i], NULL))
            total += container->chunks[i].data_size;
        if (expands_too_far(container->file_size, total, RL_FILE_ALLOWANCE))
            return rl_fail(error, RL_ERROR_LIMIT,
                           "its chunks claim to expand from %s to %s or more, past the limit of %u "
                           "times",
                           rl_text_bytes(container->file_size).text, rl_text_bytes(total).text,
                           RL_MAX_EXPANSION);
    }
    return true;
}

RlContainer *rl_container_open(const char *path, GError **error) {
    RlContainer *container = open_file(path, error);
    uint64_t offset = 0, size = 0;
    if (!container || !read_file_header(container, &offset, &size, error) ||
        !check_index_place(container, offset, size, error) ||
        !read_index(container, offset, (size_t)(size / RL_RDF_ENTRY_SIZE), error) ||
        !check_total_expansion(container, error))
        g_clear_pointer(&container, rl_container_unref);
    return container;
}

RlContainer *rl_container_ref(RlContainer *container) {
    rl_ref_acquire(&container->references);
    return container;
}

void rl_container_unref(RlContainer *container) {
    if (!container || !rl_ref_release(&container->references))
        return;
    close(container->descriptor);
    for (size_t i = 0; i < SPARE_DECODERS; i++)
        ZSTD_freeDCtx(atomic_load(&container->decoders[i]));
    g_free(container->chunks);
    g_free(container);
}

ZSTD_DCtx *rl_container_take_decoder(RlContainer *container) {
    for (size_t i = 0; i < SPARE_DECODERS; i++) {
        ZSTD_DCtx *decoder = atomic_exchange(&container->decoders[i], NULL);
        if (decoder) {
            ZSTD_DCtx_reset(decoder, ZSTD_reset_session_only);
            return decoder;
        }
    }
    return ZSTD_createDCtx();
}

void rl_container_return_decoder(RlContainer *container, ZSTD_DCtx *decoder) {
    if (ZSTD_sizeof_DCtx(decoder) <= MAX_SPARE_DECODER_SIZE)
        for (size_t i = 0; decoder && i < SPARE_DECODERS; i++)
            decoder = atomic_exchange(&container->decoders[i], decoder);
    ZSTD_freeDCtx(decoder);
}

uint64_t rl_container_file_size(const RlContainer *container) {
    return container->file_size;
}

const RlChunk *rl_container_chunks(const RlContainer *container, size_t *count) {
    *count = container->chunk_count;
    return container->chunks;
}

const RlChunk *rl_container_find(const RlContainer *container, const char *id) {
    for (size_t i = 0; i < container->chunk_count; i++)
        if (strcmp(container->chunks[i].id, id) == 0)
            return &container->chunks[i];
    return NULL;
}

static bool check_header(const RlContainer *container, const RlChunk *chunk, GError **error) {
    if (!lies_in_file(container, chunk->header_offset, chunk->header_size))
        return rl_fail(error, RL_ERROR_FORMAT,
                       "the header of chunk %s is cut off by the end of the file", chunk->id);
    return chunk->header_size <= MAX_CHUNK_HEADER ||
           rl_fail(error, RL_ERROR_LIMIT, "chunk %s claims a header of %s, and the limit is %s",
                   chunk->id, rl_text_bytes(chunk->header_size).text,
                   rl_text_bytes(MAX_CHUNK_HEADER).text);
}

void rl_container_prefetch(const RlContainer *container, uint64_t offset, size_t size) {
    if (offset < rl_container_file_size(container))
        posix_fadvise(container->descriptor, (off_t)offset, (off_t)size, POSIX_FADV_WILLNEED);
}

GBytes *rl_container_read_header(RlContainer *container, const RlChunk *chunk, GError **error) {
    if (!check_header(container, chunk, error))
        return NULL;
    size_t size = (size_t)chunk->header_size;
    g_autofree void *bytes = rl_try_alloc(size, 1, "a chunk's header", error);
    if (!bytes || !rl_container_read_at(container, chunk->header_offset, bytes, size, error))
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

#include "load/formats/rra/regroup.h"

#include "base/lock.h"
#include "base/text.h"
#include "base/vector.h"
#include "capture/writer/buffer.h"
#include "capture/writer/order.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#define MAX_BLOCK_BYTES (UINT32_C(1) << 30)

enum { COMPRESSION_LEVEL = -1 };

struct RlRraSpill {
    pthread_mutex_t lock;
    size_t memory_left;
    int descriptor;
    uint64_t file_size;
};

/* What one batch had for one block. */
typedef struct {
    uint32_t block, size;
    size_t number;   /* In the order of making. */
    uint8_t *memory; /* NULL when it is in the file. */
    uint64_t offset;
    size_t stored_size;
} Piece;

struct RlRraRegroup {
    RlRraSpill *spill;
    RlVector pieces; /* By block, once finished. */

    RlJob *job;
    uint32_t blocks;
    RlBuffer *pending;
    uint32_t *block_bytes;
    size_t pending_bytes, batch_bytes;
    size_t batch_start; /* The first piece of the batch being put away. */
};

RlRraSpill *rl_rra_spill_new(size_t memory_bytes) {
    RlRraSpill *spill = g_new0(RlRraSpill, 1);
    pthread_mutex_init(&spill->lock, NULL);
    spill->memory_left = memory_bytes;
    spill->descriptor = -1;
    return spill;
}

void rl_rra_spill_free(RlRraSpill *spill) {
    if (spill->descriptor >= 0)
        close(spill->descriptor);
    pthread_mutex_destroy(&spill->lock);
    g_free(spill);
}

static bool spill_failed(const char *action, int number, GError **error) {
    /* A full disk is as fatal as full memory, and no damage to the capture. */
    return rl_fail(error, RL_ERROR_MEMORY,
                   "cannot %s the temporary file for ray history: %s (TMPDIR names its folder)",
                   action, g_strerror(number));
}

static int open_unlinked(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "raylens-rays-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (descriptor >= 0)
        unlink(path);
    return descriptor;
}

static bool reserve_file(RlRraSpill *spill, Piece *piece, GError **error) {
    RL_LOCKED(&spill->lock);
    /* /tmp is often memory, which is what the file is meant to save. */
    if (spill->descriptor < 0 && !g_getenv("TMPDIR"))
        spill->descriptor = open_unlinked("/var/tmp");
    if (spill->descriptor < 0)
        spill->descriptor = open_unlinked(g_get_tmp_dir());
    if (spill->descriptor < 0)
        return spill_failed("create", errno, error);
    piece->offset = spill->file_size;
    spill->file_size += piece->stored_size;
    return true;
}

static bool reserve_memory(RlRraSpill *spill, size_t bytes) {
    RL_LOCKED(&spill->lock);
    bool fits = bytes <= spill->memory_left;
    spill->memory_left -= fits ? bytes : 0;
    return fits;
}

static bool transfer(const RlRraSpill *spill, const Piece *piece, uint8_t *bytes, bool writing,
                     GError **error) {
    for (size_t done = 0; done < piece->stored_size;) {
        off_t offset = (off_t)(piece->offset + done);
        size_t left = piece->stored_size - done;
        ssize_t moved = writing ? pwrite(spill->descriptor, bytes + done, left, offset)
                                : pread(spill->descriptor, bytes + done, left, offset);
        if (moved > 0)
            done += (size_t)moved;
        else if (moved == 0 || errno != EINTR)
            return spill_failed(writing ? "write" : "read", moved ? errno : EIO, error);
    }
    return true;
}

RlRraRegroup *rl_rra_regroup_new(RlRraSpill *spill, uint32_t blocks, size_t batch_bytes,
                                 RlJob *job) {
    RlRraRegroup *regroup = g_new0(RlRraRegroup, 1);
    *regroup = (RlRraRegroup){.spill = spill,
                              .pieces = RL_VECTOR(Piece, "ray history"),
                              .job = job,
                              .blocks = blocks,
                              .batch_bytes = batch_bytes};
    return regroup;
}

static Piece *piece_at(const RlRraRegroup *regroup, size_t index) {
    return (Piece *)regroup->pieces.items + index;
}

static void free_pending(RlRraRegroup *regroup) {
    for (uint32_t i = 0; regroup->pending && i < regroup->blocks; i++)
        rl_buffer_clear(&regroup->pending[i]);
    g_clear_pointer(&regroup->pending, g_free);
    g_clear_pointer(&regroup->block_bytes, g_free);
}

void rl_rra_regroup_free(RlRraRegroup *regroup) {
    if (!regroup)
        return;
    free_pending(regroup);
    for (size_t i = 0; i < regroup->pieces.count; i++)
        g_free(piece_at(regroup, i)->memory);
    rl_vector_clear(&regroup->pieces);
    g_free(regroup);
}

static bool put_away(size_t index, unsigned worker, void *data, GError **error) {
    RlRraRegroup *regroup = data;
    Piece *piece = piece_at(regroup, regroup->batch_start + index);
    RlBuffer *records = &regroup->pending[piece->block];
    bool resident = reserve_memory(regroup->spill, records->count);
    size_t room = resident ? records->count : ZSTD_compressBound(records->count);
    g_autofree uint8_t *bytes = rl_try_new(uint8_t, room, "ray history", error);
    if (!bytes)
        return false;
    if (resident) {
        piece->memory = memcpy(g_steal_pointer(&bytes), records->items, records->count);
    } else {
        piece->stored_size =
            ZSTD_compress(bytes, room, records->items, records->count, COMPRESSION_LEVEL);
        if (ZSTD_isError(piece->stored_size))
            return rl_fail(error, RL_ERROR_MEMORY, "not enough memory to compress ray history");
        if (!reserve_file(regroup->spill, piece, error) ||
            !transfer(regroup->spill, piece, bytes, true, error))
            return false;
    }
    /* Interleaved launches fill every block again; launches in order never return to one. */
    records->count = 0;
    if (records->capacity > 2 * regroup->batch_bytes / regroup->blocks)
        rl_buffer_clear(records);
    return true;
}

static bool flush(RlRraRegroup *regroup, GError **error) {
    regroup->batch_start = regroup->pieces.count;
    regroup->pending_bytes = 0;
    for (uint32_t block = 0; regroup->pending && block < regroup->blocks; block++) {
        Piece piece = {block, (uint32_t)regroup->pending[block].count, regroup->pieces.count};
        if (piece.size > 0 && !rl_vector_append(&regroup->pieces, &piece, 1, error))
            return false;
    }
    return rl_parallel_for(regroup->job, regroup->pieces.count - regroup->batch_start, put_away,
                           regroup, error);
}

bool rl_rra_regroup_add(RlRraRegroup *regroup, uint32_t block, const void *record, size_t size,
                        GError **error) {
    if (!regroup->pending) {
        regroup->pending = g_new0(RlBuffer, regroup->blocks);
        regroup->block_bytes = g_new0(uint32_t, regroup->blocks);
    }
    if (size > MAX_BLOCK_BYTES - regroup->block_bytes[block])
        return rl_fail(error, RL_ERROR_LIMIT, "a block of launches has more than %s of tokens",
                       rl_text_bytes(MAX_BLOCK_BYTES).text);
    RlBuffer *pending = &regroup->pending[block];
    /* Copying in place spares a division for each token. */
    if (pending->items && size <= pending->capacity - pending->count) {
        memcpy(pending->items + pending->count, record, size);
        pending->count += size;
    } else {
        rl_buffer_append(pending, record, size);
    }
    if (pending->failed)
        return rl_fail(error, RL_ERROR_MEMORY, "not enough memory for ray history");
    regroup->block_bytes[block] += (uint32_t)size;
    regroup->pending_bytes += size;
    return regroup->pending_bytes < regroup->batch_bytes || flush(regroup, error);
}

static int by_block(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    return a->block != b->block ? RL_ORDER(a->block, b->block) : RL_ORDER(a->number, b->number);
}

bool rl_rra_regroup_finish(RlRraRegroup *regroup, GError **error) {
    if (!flush(regroup, error))
        return false;
    free_pending(regroup);
    if (regroup->pieces.count > 1)
        qsort(regroup->pieces.items, regroup->pieces.count, sizeof(Piece), by_block);
    regroup->job = NULL;
    return true;
}

static bool read_piece(const RlRraSpill *spill, const Piece *piece, uint8_t *out, GError **error) {
    if (piece->memory) {
        memcpy(out, piece->memory, piece->size);
        return true;
    }
    g_autofree uint8_t *stored = rl_try_new(uint8_t, piece->stored_size, "ray history", error);
    return stored && transfer(spill, piece, stored, false, error) &&
           (ZSTD_decompress(out, piece->size, stored, piece->stored_size) == piece->size ||
            spill_failed("read", EIO, error));
}

static size_t first_piece(const RlRraRegroup *regroup, uint64_t block) {
    return RL_BINARY_SEARCH(i, regroup->pieces.count, piece_at(regroup, i)->block >= block);
}

uint32_t rl_rra_regroup_next_block(const RlRraRegroup *regroup, uint32_t block) {
    size_t position = first_piece(regroup, block);
    return position < regroup->pieces.count ? piece_at(regroup, position)->block : UINT32_MAX;
}

uint8_t *rl_rra_regroup_read(const RlRraRegroup *regroup, uint32_t block, size_t *size,
                             GError **error) {
    size_t first = first_piece(regroup, block);
    size_t end = first_piece(regroup, (uint64_t)block + 1);
    *size = 0;
    for (size_t i = first; i < end; i++)
        *size += piece_at(regroup, i)->size;
    g_autofree uint8_t *records = rl_try_new(uint8_t, *size, "ray history", error);
    uint8_t *out = records;
    for (size_t i = first; records && i < end; i++) {
        if (!read_piece(regroup->spill, piece_at(regroup, i), out, error))
            return NULL;
        out += piece_at(regroup, i)->size;
    }
    return g_steal_pointer(&records);
}

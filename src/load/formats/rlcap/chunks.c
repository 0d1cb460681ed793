/* Finding the chunks of a .rlcap, and checking them against their checksums. */
#include "load/formats/rlcap/parts.h"

#include "capture/writer/order.h"

#include <stdlib.h>

bool rl_rlcap_identify(const RlContainer *container, const RlChunk *chunk, RlLabelledChunk *out,
                       GError **error) {
    uint8_t header[RL_RLCAP_HEADER_SIZE];
    uint64_t file_size = rl_container_file_size(container);
    if (chunk->header_size < sizeof header || chunk->header_offset > file_size ||
        file_size - chunk->header_offset < sizeof header)
        return rl_fail(error, RL_ERROR_FORMAT, "chunk %s is corrupt: it has no header", chunk->id);
    if (!rl_container_read_at(container, chunk->header_offset, header, sizeof header, error))
        return false;
    if (rl_load_u64(header + RL_RLCAP_SIGNED_SIZE) !=
        rl_rlcap_header_checksum(chunk->id, chunk->version, header))
        return rl_fail(error, RL_ERROR_FORMAT, "chunk %s is corrupt: its header fails its checksum",
                       chunk->id);
    RlChunkLabel label = {rl_load_u32(header), rl_load_u32(header + 4), rl_load_u32(header + 8),
                          rl_load_u32(header + 12)};
    *out = (RlLabelledChunk){chunk, label, rl_load_u64(header + 16)};
    return true;
}

static bool check_version(const RlChunk *chunk, GError **error) {
    return chunk->version <= RL_RLCAP_VERSION ||
           rl_fail(error, RL_ERROR_VERSION,
                   "it was written by a newer Raylens: chunk %s has format version %u, and this "
                   "release supports version %d",
                   chunk->id, chunk->version, RL_RLCAP_VERSION);
}

GBytes *rl_rlcap_read(RlContainer *container, const RlLabelledChunk *labelled, GError **error) {
    const RlChunk *chunk = labelled->chunk;
    if (!check_version(chunk, error))
        return NULL;
    /* Writers of this format keep to the limit, so it needs none of the container's allowance. */
    if (chunk->data_size / RL_MAX_EXPANSION > chunk->stored_size) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    "chunk %s is corrupt: it claims to expand past the limit of %u times",
                    chunk->id, RL_MAX_EXPANSION);
        return NULL;
    }
    g_autoptr(GBytes) bytes = rl_container_read_data(container, chunk, error);
    if (!bytes)
        return NULL;
    if (rl_rlcap_checksum(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) ==
        labelled->checksum)
        return g_steal_pointer(&bytes);
    g_set_error(error, RL_ERROR, RL_ERROR_FORMAT, "chunk %s is corrupt: it fails its checksum",
                chunk->id);
    return NULL;
}

GBytes *rl_rlcap_read_chunk(RlContainer *container, const RlChunk *chunk, GError **error) {
    /* The version comes first, since a later one may have another header. */
    RlLabelledChunk labelled;
    if (!check_version(chunk, error) || !rl_rlcap_identify(container, chunk, &labelled, error))
        return NULL;
    return rl_rlcap_read(container, &labelled, error);
}

static int compare_labels(const RlLabelledChunk *left, const RlLabelledChunk *right) {
    const RlChunkLabel *a = &left->label, *b = &right->label;
    if (a->owner != b->owner)
        return a->owner < b->owner ? -1 : 1;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return RL_ORDER(a->fragment, b->fragment);
}

static int by_label_then_index(const void *left, const void *right) {
    const RlLabelledChunk *a = left, *b = right;
    int order = compare_labels(a, b);
    return order ? order : RL_ORDER(a->chunk, b->chunk);
}

static void sort_without_repeats(RlVector *list) {
    RlLabelledChunk *items = list->items;
    if (list->count > 1)
        qsort(items, list->count, sizeof *items, by_label_then_index);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || compare_labels(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
    list->count = kept;
}

bool rl_rlcap_list(const RlContainer *container, const char *id, RlVector *list, RlJob *job,
                   GError **error) {
    *list = RL_VECTOR(RlLabelledChunk, "the index");
    size_t count = 0;
    const RlChunk *chunks = rl_container_chunks(container, &count);
    for (size_t i = 0; i < count; i++) {
        if (!rl_job_check(job, error))
            return false;
        RlLabelledChunk item;
        if (strcmp(chunks[i].id, id) == 0 &&
            rl_rlcap_identify(container, &chunks[i], &item, NULL) &&
            !rl_vector_append(list, &item, 1, error))
            return false;
    }
    sort_without_repeats(list);
    return true;
}

RlReader rl_rlcap_take_record(RlReader *reader) {
    uint32_t size = rl_read_u32(reader);
    const uint8_t *bytes = rl_reader_take(reader, size, 1);
    return bytes ? rl_reader(bytes, size, reader->what) : *reader;
}

RlReader rl_rlcap_take_optional_record(RlReader *reader) {
    return rl_reader_left(reader) ? rl_rlcap_take_record(reader) : *reader;
}

char *rl_rlcap_take_text(RlReader *reader) {
    RlReader text = rl_rlcap_take_record(reader);
    if (text.failed || text.size == 0)
        return NULL;
    return g_utf8_make_valid((const char *)text.data, (gssize)MIN(text.size, RL_MAX_TEXT_BYTES));
}

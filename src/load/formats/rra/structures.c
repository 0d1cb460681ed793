#include "load/formats/rra/structures.h"

#include "base/text.h"
#include "load/formats/damage.h"
#include "load/formats/rra/chunks.h"
#include "load/formats/rra/contents.h"

enum { OLDEST_VERSION = 15, NEWEST_VERSION = 16, NAMED_LOSSES = 20 };
enum { PREFETCH_AHEAD = 128, PREFETCH_BYTES = 4096 };
enum { FREE_PLACEHOLDER_BYTES = 16 << 20, PLACEHOLDER_BYTES_PER_FILE_BYTE = 32 };

typedef struct {
    RlRraHeader header;
    bool placed;    /* Its chunk header was read, so its kind is known. */
    uint32_t index; /* Among its kind. */
    GError *damage;
} Entry;

typedef struct {
    RlContainer *container;
    RlJob *job;
    Entry *entries;
    guint count;
    RlCapture *capture;
    RlRraContext context;
    bool decoding_blases;
} Loader;

void rl_rra_headers_clear(RlRraHeaders *headers) {
    g_free(headers->blases);
    g_free(headers->tlases);
}

static bool read_headers(size_t index, unsigned worker, void *data, GError **error) {
    Loader *loader = data;
    Entry *entry = &loader->entries[index];
    /* The headers are scattered over the file, and a disk serves many small reads at once. */
    if (index + PREFETCH_AHEAD < loader->count)
        rl_container_prefetch(loader->container, entry[PREFETCH_AHEAD].header.chunk->header_offset,
                              PREFETCH_BYTES);
    entry->placed = rl_rra_header_read_chunk(&entry->header, loader->container, &entry->damage);
    if (entry->placed)
        rl_rra_header_read_structure(&entry->header, loader->container, &entry->damage);
    rl_job_advance(loader->job, 1);
    return rl_can_go_on_after(&entry->damage, error);
}

static bool level_is_supported(uint32_t level) {
    return (level >= 1 && level <= RL_RRA_LEVEL_2_0) || level == RL_RRA_LEVEL_3_1;
}

static bool refuse_level(const Loader *loader, const Entry *entry, GError **error) {
    return rl_fail(error, RL_ERROR_VERSION,
                   "%s chunk %td has nodes of RT IP level %u; the levels supported are 1 and 2 "
                   "(RT IP 1.0 and 1.1), 3 (RT IP 2.0) and 6 (RT IP 3.1)",
                   entry->header.chunk->id, entry - loader->entries, entry->header.level);
}

/* A structure without a level has that of the file. A level that no driver is known to write, in a
 * file that is otherwise readable, is more likely damage than a new format. */
static bool settle_levels(Loader *loader, RlRraHeaders *headers, GError **error) {
    const Entry *readable = NULL;
    for (Entry *entry = loader->entries; entry < loader->entries + loader->count; entry++) {
        uint32_t level = entry->header.from_old_radv ? RL_RRA_LEVEL_1_1 : entry->header.level;
        if (entry->damage)
            continue;
        readable = readable ? readable : entry;
        if (level_is_supported(level))
            headers->level = MAX(headers->level, level);
        else if (level > 0 && level < 8)
            return refuse_level(loader, entry, error);
        headers->from_radv |= entry->header.from_radv;
    }
    if (!readable)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "none of its acceleration structures can be read; for the first, %s",
                       loader->entries[0].damage->message);
    if (!headers->level)
        return refuse_level(loader, readable, error);
    for (Entry *entry = loader->entries; entry < loader->entries + loader->count; entry++) {
        if (entry->header.level == 0 || rl_rra_header_is_empty(&entry->header))
            entry->header.level = headers->level;
        if (!entry->damage && (level_is_supported(entry->header.level) ||
                               refuse_level(loader, entry, &entry->damage)))
            rl_rra_header_check_counts(&entry->header, &entry->damage);
    }
    return true;
}

static bool number_structures(Loader *loader, RlRraHeaders *headers, GError **error) {
    for (Entry *entry = loader->entries; entry < loader->entries + loader->count; entry++)
        if (entry->placed)
            entry->index = entry->header.is_blas ? headers->blas_count++ : headers->tlas_count++;
    if (MAX(headers->blas_count, headers->tlas_count) > RL_MAX_STRUCTURES)
        return rl_fail(error, RL_ERROR_LIMIT,
                       "it has %u BLASes and %u TLASes, and the limit is %u of each",
                       headers->blas_count, headers->tlas_count, RL_MAX_STRUCTURES);
    headers->blases = rl_try_new(RlRraHeader, headers->blas_count, "BLASes", error);
    if (headers->blases)
        headers->tlases = rl_try_new(RlRraHeader, headers->tlas_count, "TLASes", error);
    if (!headers->tlases)
        return false;
    for (const Entry *entry = loader->entries; entry < loader->entries + loader->count; entry++)
        if (entry->placed)
            (entry->header.is_blas ? headers->blases : headers->tlases)[entry->index] =
                entry->header;
    return true;
}

/* Puts a structure with only its header's facts in the capture, in place of any earlier one. */
static void set_outline(RlCapture *capture, const Entry *entry) {
    const RlRraHeader *header = &entry->header;
    RlStructure *structure;
    if (header->is_blas) {
        rl_blas_unref(capture->blases[entry->index]);
        RlBlas *blas = capture->blases[entry->index] = rl_blas_new();
        blas->kind = header->geometry_type ? RL_BOXES : RL_TRIANGLES;
        blas->empty = !entry->damage && (rl_rra_header_is_empty(header) ||
                                         (!header->leaves && !header->active_primitives));
        structure = &blas->base;
    } else {
        rl_tlas_unref(capture->tlases[entry->index]);
        capture->tlases[entry->index] = rl_tlas_new();
        structure = &capture->tlases[entry->index]->base;
    }
    structure->build = rl_rra_header_build(header);
    structure->damaged = entry->damage != NULL;
}

static bool decode(size_t index, unsigned worker, void *data, GError **error) {
    Loader *loader = data;
    Entry *entry = &loader->entries[index];
    if (entry->damage || entry->header.is_blas != loader->decoding_blases)
        return true;
    g_autoptr(GBytes) bytes =
        rl_container_read_data(loader->container, entry->header.chunk, &entry->damage);
    if (bytes) {
        RlRraStructure structure = {.header = &entry->header};
        structure.data = g_bytes_get_data(bytes, &structure.size);
        if (entry->header.is_blas)
            rl_rra_blas_decode(&structure, &loader->context, loader->capture->blases[entry->index],
                               &entry->damage);
        else
            rl_rra_tlas_decode(&structure, &loader->context, loader->capture->tlases[entry->index],
                               &entry->damage);
    }
    if (entry->damage)
        set_outline(loader->capture, entry);
    rl_job_advance(loader->job, 1);
    return rl_can_go_on_after(&entry->damage, error);
}

static bool decode_all(Loader *loader, const RlRraHeaders *headers, GError **error) {
    g_auto(RlNumberMap) addresses = {0};
    for (uint32_t i = 0; i < headers->blas_count; i++)
        if (!rl_rra_addresses_add(&addresses, rl_rra_header_address(&headers->blases[i]), i, error))
            return false;
    for (uint32_t i = 0; i < headers->blas_count; i++)
        if (headers->blases[i].from_old_radv &&
            !rl_rra_addresses_add(&addresses, rl_rra_header_old_radv_address(&headers->blases[i]),
                                  i, error))
            return false;
    loader->context.capture = loader->capture;
    loader->context.blas_addresses = &addresses;
    atomic_init(&loader->context.placeholder_bytes,
                FREE_PLACEHOLDER_BYTES +
                    PLACEHOLDER_BYTES_PER_FILE_BYTE *
                        (int_fast64_t)rl_container_file_size(loader->container));

    rl_job_begin(loader->job, "Reading acceleration structures", loader->count);
    loader->decoding_blases = true;
    if (!rl_parallel_for(loader->job, loader->count, decode, loader, error))
        return false;
    loader->decoding_blases = false;
    return rl_parallel_for(loader->job, loader->count, decode, loader, error);
}

static void report_loss(const Loader *loader, const Entry *entry) {
    const RlRraHeader *header = &entry->header;
    if (!entry->placed) {
        rl_capture_report_damage(loader->capture, "1 structure is lost, %s chunk %td: %s",
                                 header->chunk->id, entry - loader->entries,
                                 entry->damage->message);
        return;
    }
    const char *kind = header->is_blas ? "BLAS" : "TLAS";
    bool countable = header->primitives > 0 && header->primitives <= header->chunk->data_size / 4;
    g_autofree char *loss = !countable ? g_strdup_printf("the contents of 1 %s", kind)
                            : header->is_blas
                                ? rl_text_counted(header->primitives, "primitive", "primitives")
                                : rl_text_counted(header->primitives, "instance", "instances");
    rl_capture_report_damage(
        loader->capture, "%s %u at %s is damaged, which loses %s: %s", kind, entry->index,
        rl_text_address(rl_rra_header_build(header).address).text, loss, entry->damage->message);
}

static void report_losses(const Loader *loader) {
    uint64_t losses = 0;
    for (const Entry *entry = loader->entries; entry < loader->entries + loader->count; entry++)
        if (entry->damage && ++losses <= NAMED_LOSSES)
            report_loss(loader, entry);
    if (losses > NAMED_LOSSES)
        rl_capture_report_damage(loader->capture, "In all, %s structures are damaged",
                                 rl_text_count(losses).text);
}

static bool load(Loader *loader, RlLoadDepth depth, uint32_t dispatch_count, RlRraHeaders *headers,
                 GError **error) {
    rl_job_begin(loader->job, "Reading headers", loader->count);
    if (!rl_parallel_for(loader->job, loader->count, read_headers, loader, error) ||
        !settle_levels(loader, headers, error) || !number_structures(loader, headers, error))
        return false;
    loader->capture =
        rl_capture_new(headers->blas_count, headers->tlas_count, dispatch_count, error);
    if (!loader->capture)
        return false;
    loader->capture->outline = depth == RL_LOAD_OUTLINE;
    for (guint i = 0; i < loader->count; i++)
        if (loader->entries[i].placed)
            set_outline(loader->capture, &loader->entries[i]);
    if (depth == RL_LOAD_FULL && !decode_all(loader, headers, error))
        return false;
    report_losses(loader);
    return true;
}

RlCapture *rl_rra_structures_load(RlContainer *container, RlLoadDepth depth,
                                  uint32_t dispatch_count, RlRraHeaders *headers, RlJob *job,
                                  GError **error) {
    const char *id = rl_container_find(container, RL_RRA_OLD_STRUCTURE_CHUNK)
                         ? RL_RRA_OLD_STRUCTURE_CHUNK
                         : RL_RRA_STRUCTURE_CHUNK;
    g_auto(RlRraChunks) chunks = {0};
    if (!rl_rra_chunks_find(container, id, 2 * RL_MAX_STRUCTURES, OLDEST_VERSION, NEWEST_VERSION,
                            &chunks, error))
        return NULL;
    if (chunks.count == 0) {
        g_set_error(error, RL_ERROR, RL_ERROR_FORMAT,
                    "it has no acceleration structure (no %s chunk)", id);
        return NULL;
    }
    g_autofree Entry *entries = rl_try_new(Entry, chunks.count, "structures", error);
    if (!entries)
        return NULL;
    for (guint i = 0; i < chunks.count; i++)
        entries[i].header.chunk = chunks.items[i];
    Loader loader = {.container = container, .job = job, .entries = entries, .count = chunks.count};
    if (!load(&loader, depth, dispatch_count, headers, error))
        g_clear_pointer(&loader.capture, rl_capture_unref);
    for (guint i = 0; i < loader.count; i++)
        g_clear_error(&entries[i].damage);
    return loader.capture;
}

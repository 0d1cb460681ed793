#include "load/formats/rra/header.h"

#include "base/text.h"
#include "capture/writer/limits.h"
#include "load/formats/reader.h"

bool rl_rra_header_read_chunk(RlRraHeader *header, RlContainer *container, GError **error) {
    g_autoptr(GBytes) bytes = rl_container_read_header(container, header->chunk, error);
    if (!bytes)
        return false;
    RlReader reader = rl_reader_for_bytes(bytes, "its chunk header");
    header->base_address = rl_read_u64(&reader);
    rl_reader_seek(&reader, 16);
    header->header_offset = rl_read_u32(&reader);
    header->header_size = rl_read_u32(&reader);
    header->is_blas = rl_read_u32(&reader) & 1;
    header->from_radv = header->header_size == RL_RRA_RADV_HEADER_SIZE;
    return rl_reader_check(&reader, error);
}

static void parse(RlRraHeader *header, const uint8_t bytes[RL_RRA_RADV_HEADER_SIZE]) {
    header->info = rl_load_u32(bytes);
    header->size = rl_load_u32(bytes + 8);
    header->primitives = rl_load_u32(bytes + 12);
    header->active_primitives = rl_load_u32(bytes + 16);
    header->geometries = rl_load_u32(bytes + 24);
    header->geometry_type = rl_load_u32(bytes + 28);
    header->leaf_offset = rl_load_u32(bytes + 36);
    header->geometry_offset = rl_load_u32(bytes + 40);
    header->pointer_offset = rl_load_u32(bytes + 44);
    header->boxes32 = rl_load_u32(bytes + 48);
    header->boxes16 = rl_load_u32(bytes + 52);
    header->leaves = rl_load_u32(bytes + 56);
    header->version = rl_load_u32(bytes + 60);
    header->level = rl_load_u32(bytes + 72);
    header->from_old_radv = header->from_radv && header->level == 0;
    header->flags = rl_load_u32(bytes + 100);
    header->compacted_size = rl_load_u32(bytes + 108);
}

bool rl_rra_header_read_structure(RlRraHeader *header, RlContainer *container, GError **error) {
    if (header->header_size < RL_RRA_RADV_HEADER_SIZE)
        return rl_fail(error, RL_ERROR_FORMAT, "its header has %u bytes, and needs at least %d",
                       header->header_size, RL_RRA_RADV_HEADER_SIZE);
    if ((uint64_t)header->header_offset + header->header_size > header->chunk->data_size)
        return rl_fail(error, RL_ERROR_FORMAT, "its header lies outside its chunk");
    g_autoptr(RlChunkStream) stream = rl_chunk_stream_open(container, header->chunk, error);
    uint8_t bytes[RL_RRA_RADV_HEADER_SIZE];
    size_t got = 0;
    if (!stream || !rl_chunk_stream_read(stream, NULL, header->header_offset, &got, error) ||
        !rl_chunk_stream_read(stream, bytes, sizeof bytes, &got, error))
        return false;
    if (got < sizeof bytes)
        return rl_fail(error, RL_ERROR_FORMAT, "its header is cut short");
    parse(header, bytes);
    return true;
}

bool rl_rra_header_check_counts(const RlRraHeader *header, GError **error) {
    uint64_t room = header->chunk->data_size;
    uint64_t most_leaves = header->is_blas ? room / 4 : room / RL_RRA_NODE_SIZE;
    /* An empty structure may end with its header, whatever was given to its build. */
    bool empty = rl_rra_header_is_empty(header);
    /* Mesa 22.3 counts inactive primitives as active leaves, and stores none of them. */
    bool stored = !empty && !header->from_old_radv;
    bool has_slots = !header->is_blas && stored && !rl_rra_header_is_compacted(header);
    const struct {
        const char *what;
        uint64_t count, most;
    } counts[] = {
        {"box nodes", (uint64_t)header->boxes32 + header->boxes16, room / RL_RRA_SMALL_NODE_SIZE},
        {"leaves", stored ? header->leaves : 0, most_leaves},
        {"primitives", header->primitives, header->is_blas ? RL_MAX_PRIMITIVES : RL_MAX_INSTANCES},
        {"instance slots", has_slots ? header->primitives : 0, most_leaves},
        {"active primitives", stored ? header->active_primitives : 0, room / 4},
        {header->is_blas ? "geometries" : "instances", header->geometries, RL_MAX_GEOMETRIES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (counts[i].count > counts[i].most)
            return rl_fail(error, RL_ERROR_FORMAT, "it claims %s %s, and can have at most %s",
                           rl_text_count(counts[i].count).text, counts[i].what,
                           rl_text_count(counts[i].most).text);
    return true;
}

RlBuildInfo rl_rra_header_build(const RlRraHeader *header) {
    uint32_t flags = header->info >> RL_RRA_INFO_FLAGS_SHIFT;
    bool compactable = !header->from_radv && flags & RL_BUILD_ALLOW_COMPACTION;
    return (RlBuildInfo){
        .address = header->is_blas ? header->base_address : rl_rra_header_address(header),
        .size = header->size,
        .compacted_size = compactable ? header->compacted_size : 0,
        .compacted = compactable && rl_rra_header_is_compacted(header),
        .flags = flags & RL_RRA_BUILD_FLAGS,
        .is_update = (flags & RL_RRA_BUILD_UPDATE) != 0,
    };
}

const uint8_t *rl_rra_structure_at(const RlRraStructure *structure, uint64_t offset, uint64_t count,
                                   size_t stride) {
    if (offset < RL_RRA_HEADER_SIZE || offset > UINT32_MAX)
        return NULL;
    /* Offsets count as if the header had its full size, which RADV's has not. */
    const RlRraHeader *header = structure->header;
    RlReader reader = rl_reader(structure->data, structure->size, "a structure");
    rl_reader_seek(&reader,
                   offset - RL_RRA_HEADER_SIZE + header->header_offset + header->header_size);
    return rl_reader_take(&reader, count, stride);
}

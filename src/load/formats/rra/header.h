/* A structure's chunk: where its parts are, and what its header says. */
#pragma once

#include "base/number-map.h"
#include "core/model/structure.h"
#include "load/formats/container.h"
#include "load/formats/rra/layout.h"

typedef struct {
    const RlChunk *chunk;
    bool is_blas, from_radv;
    uint64_t base_address;
    uint32_t header_offset, header_size; /* Within the chunk's data. */

    uint32_t info, size;
    uint32_t primitives, active_primitives, geometries, geometry_type;
    uint32_t leaf_offset, geometry_offset, pointer_offset;
    uint32_t boxes32, boxes16, leaves;
    uint32_t version, level;
    bool from_old_radv; /* Mesa 25.1 or older, which gives no level. */
    uint32_t flags, compacted_size;
} RlRraHeader;

/* Reads what the index points to as the header of `header->chunk`: the kind and the addresses. */
bool rl_rra_header_read_chunk(RlRraHeader *header, RlContainer *container, GError **error);
/* Reads the structure's own header, and no more of the data than leads up to it. */
bool rl_rra_header_read_structure(RlRraHeader *header, RlContainer *container, GError **error);
/* Fails on counts that the chunk has no room for. */
bool rl_rra_header_check_counts(const RlRraHeader *header, GError **error);

/* What instances and rays call the structure by. */
static inline uint64_t rl_rra_header_address(const RlRraHeader *header) {
    return header->base_address + header->header_offset;
}

/* Old releases of RADV do not move the base address back by the size of the parent links, and
 * their instances name this address in place of the header's. */
static inline uint64_t rl_rra_header_old_radv_address(const RlRraHeader *header) {
    return header->base_address + RL_RRA_HEADER_SIZE;
}

/* A map by GPU address compares the low 48 bits. Of equal addresses the first added wins. */
static inline bool rl_rra_addresses_add(RlNumberMap *map, uint64_t address, uint32_t index,
                                        GError **error) {
    return rl_number_map_add(map, address & RL_RRA_ADDRESS_MASK, index, error);
}

static inline uint32_t rl_rra_addresses_find(const RlNumberMap *map, uint64_t address) {
    return rl_number_map_get(map, address & RL_RRA_ADDRESS_MASK);
}

static inline bool rl_rra_header_is_empty(const RlRraHeader *header) {
    return header->boxes32 == 0 && header->boxes16 == 0;
}

static inline bool rl_rra_header_is_wide(const RlRraHeader *header) {
    return header->level == RL_RRA_LEVEL_3_1;
}

/* RADV does not fill the fields about compaction. */
static inline bool rl_rra_header_is_compacted(const RlRraHeader *header) {
    return !header->from_radv && header->flags & 1;
}

RlBuildInfo rl_rra_header_build(const RlRraHeader *header);

/* A structure's header with all of its chunk's data. */
typedef struct {
    const RlRraHeader *header;
    const uint8_t *data;
    size_t size;
} RlRraStructure;

/* `count` records at an offset as node pointers and the header give it; NULL if they are not all
 * inside the data, after the header. */
const uint8_t *rl_rra_structure_at(const RlRraStructure *structure, uint64_t offset, uint64_t count,
                                   size_t stride);

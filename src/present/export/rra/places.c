/* The size and the address of each structure in the file. */
#include "present/export/rra/parts.h"

#include "base/number-map.h"
#include "base/text.h"

enum { BASE_ALIGNMENT = 256, METADATA_HEADER_SIZE = 12 };
#define FIRST_NEW_ADDRESS UINT64_C(0x700000000000)

bool rl_rra_tree_fits(const RlScene *scene, RlTarget target) {
    const RlTree *tree = rl_scene_tree(scene, target);
    for (const RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        bool fits = node->kind == RL_NODE_BOX ? node->count <= 4 && !node->rotation
                    : node->kind == RL_NODE_TRIANGLES
                        ? rl_rra_leaf_fits(scene->capture->blases[target.index], tree, node)
                        : node->count == 1;
        if (!fits)
            return false;
    }
    return true;
}

static uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

static bool lay_out(const RlRraExport *rra, RlTarget target, GError **error) {
    const RlTree *tree = rl_scene_tree(rra->scene, target);
    const RlBlas *blas = target.is_blas ? rra->capture->blases[target.index] : NULL;
    uint32_t unreached = 0;
    if (!blas &&
        !rl_rra_count_unreached(rra->capture->tlases[target.index], tree, &unreached, error))
        return false;
    uint64_t slots = (uint64_t)tree->leaves + unreached;
    uint64_t leaves = RL_RRA_HEADER_SIZE + (uint64_t)tree->box_nodes * RL_RRA_NODE_SIZE;
    uint64_t geometries = leaves + slots * (blas ? RL_RRA_SMALL_NODE_SIZE : RL_RRA_NODE_SIZE);
    uint64_t pointers =
        geometries + (blas ? (uint64_t)blas->geometry_count * RL_RRA_GEOMETRY_SIZE : 0);
    /* RRA sizes its arrays of leaves by this count, so split triangles must raise it. */
    uint64_t primitives = MAX(blas ? blas->primitive_count : 0, slots);
    uint64_t end = pointers + primitives * sizeof(uint32_t);
    uint64_t links = (geometries - RL_RRA_HEADER_SIZE) / RL_RRA_SMALL_NODE_SIZE * sizeof(uint32_t);
    uint64_t metadata = round_up(METADATA_HEADER_SIZE + links, RL_RRA_HEADER_SIZE);
    if (metadata + end > UINT32_MAX - BASE_ALIGNMENT)
        return rl_fail(error, RL_ERROR_LIMIT, "%s %u needs %s, and a .rra holds 4 GiB for each",
                       blas ? "BLAS" : "TLAS", target.index, rl_text_bytes(metadata + end).text);
    RlRraPlace *place = rl_rra_place(rra, target);
    *place = (RlRraPlace){.header_offset = (uint32_t)metadata,
                          .primitives = (uint32_t)primitives,
                          .leaf_offset = (uint32_t)leaves,
                          .geometry_offset = (uint32_t)geometries,
                          .pointer_offset = (uint32_t)pointers,
                          .end_offset = (uint32_t)end,
                          .memory = place->memory};
    return true;
}

uint64_t rl_rra_unresolved_address(const RlInstance *instance) {
    /* An instance stores the address divided by 8, and must not turn into a null one. */
    uint64_t address = instance->blas_address & RL_RRA_BLAS_POINTER_MASK << 3;
    return instance->blas_address ? MAX(address, 8) : 0;
}

static bool take(RlNumberMap *taken, uint64_t address, GError **error) {
    return rl_number_map_set(taken, address & RL_RRA_ADDRESS_MASK, 0, error);
}

/* Gives the place that address if it can have it, and fails only without memory. Labels go by the
 * base address and instances by the header's, so neither may repeat. */
static bool offer_address(RlNumberMap *taken, RlRraPlace *place, uint64_t base, GError **error) {
    uint64_t header = base + place->header_offset;
    if (base == 0 || base % BASE_ALIGNMENT || base > RL_RRA_ADDRESS_MASK - UINT32_MAX ||
        rl_number_map_get(taken, base) != RL_NONE || rl_number_map_get(taken, header) != RL_NONE)
        return true;
    place->base_address = base;
    place->header_address = header;
    return take(taken, base, error) && take(taken, header, error);
}

static bool offer_own_address(const RlRraExport *rra, RlTarget target, RlNumberMap *taken,
                              GError **error) {
    RlRraPlace *place = rl_rra_place(rra, target);
    uint64_t address = rl_capture_structure(rra->capture, target)->build.address;
    if (!target.is_blas && (address - place->header_offset) % BASE_ALIGNMENT)
        place->header_offset += RL_RRA_HEADER_SIZE;
    return offer_address(taken, place, target.is_blas ? address : address - place->header_offset,
                         error);
}

/* A missing BLAS must stay missing, so no structure may get its address. */
static bool take_missing_addresses(const RlCapture *capture, RlNumberMap *taken, GError **error) {
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            const RlInstance *instance = &capture->tlases[t]->instances[i];
            if (instance->slot == RL_SLOT_STORED && instance->blas == RL_NONE &&
                !take(taken, rl_rra_unresolved_address(instance), error))
                return false;
        }
    return true;
}

bool rl_rra_place_structures(RlRraExport *rra, GError **error) {
    const RlCapture *capture = rra->capture;
    g_auto(RlNumberMap) taken = {0};
    if (!take_missing_addresses(capture, &taken, error))
        return false;
    uint32_t count = capture->blas_count + capture->tlas_count;
    for (uint32_t i = 0; i < count; i++) {
        RlTarget target = rl_capture_target(capture, i);
        if (!lay_out(rra, target, error) || !offer_own_address(rra, target, &taken, error))
            return false;
    }
    uint64_t next = FIRST_NEW_ADDRESS;
    for (RlRraPlace *place = rra->places; place < rra->places + count; place++)
        while (!place->base_address) {
            if (!offer_address(&taken, place, next, error))
                return false;
            next += round_up((uint64_t)place->header_offset + place->end_offset, BASE_ALIGNMENT);
        }
    return true;
}

#include "load/formats/rra/contents.h"

#include "base/text.h"
#include "load/formats/reader.h"
#include "load/formats/rra/leaf.h"
#include "load/formats/rra/walk.h"

bool rl_rra_reserve_placeholders(RlRraContext *context, uint64_t count, size_t size,
                                 const char *what, GError **error) {
    int_fast64_t bytes = (int_fast64_t)(count * size);
    int_fast64_t left = atomic_load(&context->placeholder_bytes);
    while (bytes <= left)
        if (atomic_compare_exchange_weak(&context->placeholder_bytes, &left, left - bytes))
            return true;
    return rl_fail(error, RL_ERROR_LIMIT,
                   "it counts %s %s that it does not store, too many for a file of this size",
                   rl_text_count(count).text, what);
}

static bool read_geometry_table(const RlRraStructure *structure, RlBlas *blas, GError **error) {
    const RlRraHeader *header = structure->header;
    const uint8_t *table = rl_rra_structure_at(structure, header->geometry_offset,
                                               header->geometries, RL_RRA_GEOMETRY_SIZE);
    if (!table && !rl_rra_header_is_empty(header))
        return rl_fail(error, RL_ERROR_FORMAT, "its table of %s geometries is out of range",
                       rl_text_count(header->geometries).text);
    uint32_t count = table ? header->geometries : 0;
    blas->geometries = rl_try_new(RlGeometry, count, "geometries", error);
    if (!blas->geometries)
        return false;
    blas->geometry_count = count;
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t word = rl_load_u32(table + i * RL_RRA_GEOMETRY_SIZE);
        blas->geometries[i].primitive_count = word & ((1U << RL_RRA_GEOMETRY_FLAGS_SHIFT) - 1);
        blas->geometries[i].flags = word >> RL_RRA_GEOMETRY_FLAGS_SHIFT & 3;
        total += blas->geometries[i].primitive_count;
    }
    return total <= header->primitives || rl_rra_header_is_empty(header) ||
           rl_fail(error, RL_ERROR_FORMAT, "its geometries claim %s primitives, and its header %s",
                   rl_text_count(total).text, rl_text_count(header->primitives).text);
}

static bool claim_place(const RlRraHeader *header, RlBlas *blas, const RlRraPrimitive *primitive,
                        GError **error) {
    if (primitive->geometry >= blas->geometry_count)
        return rl_fail(error, RL_ERROR_FORMAT, "a leaf names geometry %u, and there are %u",
                       primitive->geometry, blas->geometry_count);
    RlGeometry *geometry = &blas->geometries[primitive->geometry];
    if (primitive->primitive < geometry->primitive_count)
        return true;
    /* RADV counts only the active primitives, so inactive ones push indices past its count. */
    if (!header->from_radv || primitive->primitive >= RL_MAX_PRIMITIVES)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "a leaf names primitive %u of geometry %u, which has %u",
                       primitive->primitive, primitive->geometry, geometry->primitive_count);
    geometry->primitive_count = primitive->primitive + 1;
    return true;
}

/* Checks every leaf and counts their contents, so that each array is allocated once. */
static bool survey_leaves(const RlRraStructure *structure, const RlTree *tree, RlBlas *blas,
                          uint32_t *items, GError **error) {
    RlRraLeaf leaf;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind == RL_NODE_BOX)
            continue;
        if (!rl_rra_leaf_read(structure, tree->nodes[i].first, &leaf, error))
            return false;
        for (uint32_t k = 0; k < leaf.count; k++)
            if (!claim_place(structure->header, blas, &leaf.primitives[k], error))
                return false;
        *items += leaf.count;
        if (*items > structure->size / 8) /* A full packet spends 8 bytes on a triangle. */
            return rl_fail(error, RL_ERROR_FORMAT, "its leaves overlap");
    }
    return true;
}

static size_t floats_per_primitive(const RlBlas *blas) {
    return blas->kind == RL_BOXES ? 6 : 9;
}

/* Every primitive starts out inactive. */
static bool allocate_geometry(RlRraContext *context, RlBlas *blas, uint32_t stored,
                              GError **error) {
    size_t floats = floats_per_primitive(blas);
    uint64_t total = 0;
    for (uint32_t g = 0; g < blas->geometry_count; g++)
        total += blas->geometries[g].primitive_count;
    if (total > RL_MAX_PRIMITIVES)
        return rl_fail(error, RL_ERROR_LIMIT, "it claims %s primitives, and the limit is %s",
                       rl_text_count(total).text, rl_text_count(RL_MAX_PRIMITIVES).text);
    if (!rl_rra_reserve_placeholders(context, total - MIN(total, stored), floats * sizeof(float),
                                     "primitives", error))
        return false;
    blas->primitive_count = total;
    for (uint32_t g = 0; g < blas->geometry_count; g++) {
        RlGeometry *geometry = &blas->geometries[g];
        size_t count = geometry->primitive_count * floats;
        float *values = rl_try_new(float, count, "geometry", error);
        if (!values)
            return false;
        for (size_t i = 0; i < count; i++)
            values[i] = NAN;
        if (blas->kind == RL_BOXES) {
            geometry->boxes = (RlBox *)values;
        } else {
            geometry->vertices = values;
            geometry->vertex_count = geometry->primitive_count * 3;
        }
    }
    return true;
}

static bool fill_leaves(const RlRraStructure *structure, RlTree *tree, RlBlas *blas,
                        GError **error) {
    size_t floats = floats_per_primitive(blas);
    RlRraLeaf leaf;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        RlNode *node = &tree->nodes[i];
        if (node->kind == RL_NODE_BOX)
            continue;
        if (!rl_rra_leaf_read(structure, node->first, &leaf, error))
            return false;
        node->first = tree->item_count;
        node->count = (uint16_t)leaf.count;
        for (uint32_t k = 0; k < leaf.count; k++) {
            const RlRraPrimitive *primitive = &leaf.primitives[k];
            RlGeometry *geometry = &blas->geometries[primitive->geometry];
            float *values = geometry->boxes ? (float *)geometry->boxes : geometry->vertices;
            memcpy(values + primitive->primitive * floats, primitive->values,
                   floats * sizeof(float));
            tree->items[tree->item_count++] =
                (RlLeafItem){.geometry = primitive->geometry, .primitive = primitive->primitive};
        }
    }
    return true;
}

bool rl_rra_blas_decode(const RlRraStructure *structure, RlRraContext *context, RlBlas *blas,
                        GError **error) {
    RlTree *tree = rl_rra_walk(structure, error);
    if (!tree)
        return false;
    rl_rra_tree_attach(tree, &blas->base);
    uint32_t items = 0;
    if (!read_geometry_table(structure, blas, error) ||
        !survey_leaves(structure, tree, blas, &items, error) ||
        !allocate_geometry(context, blas, items, error) ||
        !rl_rra_tree_allocate_items(tree, items, error) ||
        !fill_leaves(structure, tree, blas, error))
        return false;
    if (tree->node_count > 0 && tree->nodes[0].rotation)
        rl_blas_measure(blas);
    blas->empty = tree->node_count == 0;
    return true;
}

/* The leaves and the tables of a BLAS. */
#include "present/export/rra/parts.h"

/* The triangles of a node are (v0, v1, v2) and (v1, v3, v2). */
typedef struct {
    const float *vertices[4];
    unsigned turns[2]; /* The application's corner that each triangle starts from. */
} Quad;

static bool same_point(const float *a, const float *b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool read_corners(const RlBlas *blas, RlLeafItem item, const float *corners[3]) {
    return rl_geometry_triangle(&blas->geometries[item.geometry], item.primitive, corners);
}

static bool make_quad(const RlBlas *blas, const RlLeafItem *items, unsigned count, Quad *quad) {
    static const float inactive[3] = {NAN, NAN, NAN};
    const float *a[3], *b[3];
    bool active = read_corners(blas, items[0], a);
    *quad = active ? (Quad){{a[0], a[1], a[2], a[2]}}
                   : (Quad){{inactive, inactive, inactive, inactive}};
    if (count == 1)
        return true;
    if (!active || items[0].geometry != items[1].geometry || !read_corners(blas, items[1], b))
        return false;
    for (unsigned i = 0; i < 3; i++)
        for (unsigned k = 0; k < 3; k++)
            if (same_point(b[k], a[(i + 1) % 3]) && same_point(b[(k + 2) % 3], a[(i + 2) % 3])) {
                *quad = (Quad){{a[i], a[(i + 1) % 3], a[(i + 2) % 3], b[(k + 1) % 3]}, {i, k}};
                return true;
            }
    return false;
}

bool rl_rra_leaf_fits(const RlBlas *blas, const RlTree *tree, const RlNode *leaf) {
    Quad quad;
    return leaf->count == 1 ||
           (leaf->count == 2 && make_quad(blas, tree->items + leaf->first, 2, &quad));
}

static void put_triangles(const RlBlas *blas, const RlLeafItem *items, unsigned count,
                          uint8_t *node) {
    Quad quad;
    bool fits = count <= 2 && make_quad(blas, items, count, &quad);
    g_assert(fits);
    for (size_t i = 0; i < 4; i++)
        rl_store_words(node + i * 12, quad.vertices[i], 3);
    bool opaque = blas->geometries[items[0].geometry].flags & RL_GEOMETRY_OPAQUE;
    for (size_t i = 0; i < count; i++) {
        /* Where the application's second and third corners went. */
        unsigned second = (4 - quad.turns[i]) % 3, third = (second + 1) % 3;
        rl_store_u32(node + 52 + i * 4, items[i].primitive);
        node[60 + i] = (uint8_t)(second | third << 2 | (opaque ? 0x80 : 0));
    }
}

static void put_procedural(const RlBlas *blas, RlLeafItem item, uint8_t *node) {
    rl_store_words(node, &blas->geometries[item.geometry].boxes[item.primitive], 6);
    /* RRA looks for the index in the first place, and AMD's drivers put it in the second. */
    rl_store_u32(node + 52, item.primitive);
    rl_store_u32(node + 56, item.primitive);
}

/* Fills `starts` with where each geometry's primitive pointers start, and where the last end. */
static void put_geometry_table(const RlBlas *blas, uint8_t *table, uint32_t *starts) {
    for (size_t i = 0; i < blas->geometry_count; i++) {
        const RlGeometry *geometry = &blas->geometries[i];
        const uint32_t words[] = {geometry->primitive_count | (geometry->flags & 3)
                                                                  << RL_RRA_GEOMETRY_FLAGS_SHIFT,
                                  0, starts[i]};
        rl_store_words(table + i * RL_RRA_GEOMETRY_SIZE, words, G_N_ELEMENTS(words));
        starts[i + 1] = starts[i] + geometry->primitive_count * (uint32_t)sizeof(uint32_t);
    }
}

bool rl_rra_put_blas(const RlRraExport *rra, uint32_t index, uint8_t *header, GError **error) {
    const RlBlas *blas = rra->capture->blases[index];
    const RlTree *tree = rra->scene->blas_trees[index];
    const RlRraPlace *place = rl_rra_place(rra, (RlTarget){true, index});
    g_autofree uint32_t *starts =
        rl_try_new(uint32_t, blas->geometry_count + 1, "geometries", error);
    if (!starts)
        return false;
    put_geometry_table(blas, header + place->geometry_offset, starts);
    uint32_t offset = place->leaf_offset;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *leaf = &tree->nodes[i];
        if (leaf->kind == RL_NODE_BOX)
            continue;
        const RlLeafItem *items = tree->items + leaf->first;
        bool procedural = leaf->kind == RL_NODE_PROCEDURAL;
        if (procedural)
            put_procedural(blas, items[0], header + offset);
        else
            put_triangles(blas, items, leaf->count, header + offset);
        rl_store_u32(header + offset + 48,
                     items[0].geometry | (blas->geometries[items[0].geometry].flags & 3) << 24);
        /* A pair is reached by the pointer to its second triangle. */
        for (uint32_t k = 0; k < leaf->count; k++) {
            place->pointers[i] = rl_rra_pointer(offset, procedural ? RL_RRA_NODE_PROCEDURAL : k);
            rl_store_u32(header + place->pointer_offset + starts[items[k].geometry] +
                             items[k].primitive * sizeof(uint32_t),
                         place->pointers[i]);
        }
        offset += RL_RRA_SMALL_NODE_SIZE;
    }
    return true;
}

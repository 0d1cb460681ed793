/* A chunk for each structure: its headers, its box nodes and its parent links. */
#include "present/export/rra/parts.h"

#include <float.h>

enum { STRUCTURE_VERSION = 16 << 16 | 3, SMALLEST_SIZE = 256 };

static void put_box(uint8_t *bytes, const RlBox *box) {
    /* RRA does arithmetic on every box, which infinities would turn into NaN. */
    static const RlBox nothing = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    rl_store_words(bytes, rl_box_is_empty(box) ? &nothing : box, 6);
}

static void put_boxes(const RlTree *tree, uint32_t *pointers, uint8_t *header) {
    uint32_t offset = RL_RRA_HEADER_SIZE;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        if (tree->nodes[i].kind != RL_NODE_BOX)
            continue;
        pointers[i] = rl_rra_pointer(offset, RL_RRA_NODE_BOX);
        offset += RL_RRA_NODE_SIZE;
    }
    uint8_t *bytes = header + RL_RRA_HEADER_SIZE;
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *node = &tree->nodes[i];
        rl_store_u32(header - sizeof(uint32_t) * ((pointers[i] >> 3) - 1),
                     i ? pointers[tree->parents[i]] : RL_RRA_NO_NODE);
        if (node->kind != RL_NODE_BOX)
            continue;
        for (size_t slot = 0; slot < 4; slot++) {
            bool used = slot < node->count;
            rl_store_u32(bytes + slot * 4, used ? pointers[node->first + slot] : RL_RRA_NO_NODE);
            put_box(bytes + 16 + slot * sizeof(RlBox),
                    used ? &tree->nodes[node->first + slot].box : &RL_BOX_EMPTY);
        }
        bytes += RL_RRA_NODE_SIZE;
    }
}

static uint32_t build_information(const RlRraExport *rra, RlTarget target) {
    const RlTree *tree = rl_scene_tree(rra->scene, target);
    const RlBuildInfo *build = &rl_capture_structure(rra->capture, target)->build;
    uint32_t flags =
        (build->flags & RL_RRA_BUILD_FLAGS) | (build->is_update ? RL_RRA_BUILD_UPDATE : 0);
    uint32_t info = flags << RL_RRA_INFO_FLAGS_SHIFT;
    if (!target.is_blas) {
        uint32_t instances = rl_rra_count_instances(rra->capture->tlases[target.index]);
        bool rebraided = tree->rebraided || rl_rra_place(rra, target)->primitives > instances;
        return info | (rebraided ? RL_RRA_INFO_REBRAIDED : 0);
    }
    bool triangles = rra->capture->blases[target.index]->kind == RL_TRIANGLES;
    return info | RL_RRA_INFO_BLAS | (triangles ? RL_RRA_INFO_PAIRS : 0) |
           (tree->split_triangles ? RL_RRA_INFO_SPLIT : 0);
}

static void put_header(const RlRraExport *rra, RlTarget target, uint8_t *header) {
    const RlRraPlace *place = rl_rra_place(rra, target);
    const RlTree *tree = rl_scene_tree(rra->scene, target);
    const RlBuildInfo *build = &rl_capture_structure(rra->capture, target)->build;
    const RlBlas *blas = target.is_blas ? rra->capture->blases[target.index] : NULL;
    const uint32_t words[RL_RRA_HEADER_SIZE / 4] = {
        [0] = build_information(rra, target),
        [1] = place->header_offset,
        /* RRA only reports the size, so it is the capture's figure and not this chunk's. */
        [2] = (uint32_t)CLAMP(place->memory.value, SMALLEST_SIZE, UINT32_MAX),
        [3] = place->primitives,
        [4] = tree->node_count ? MIN(tree->item_count, place->primitives) : 0,
        [6] = blas ? blas->geometry_count
                   : rl_rra_count_instances(rra->capture->tlases[target.index]),
        [7] = blas && blas->kind == RL_BOXES,
        [8] = RL_RRA_HEADER_SIZE,
        [9] = place->leaf_offset,
        [10] = blas ? place->geometry_offset : 0,
        [11] = place->pointer_offset,
        [12] = tree->box_nodes,
        [14] = tree->leaves,
        [15] = STRUCTURE_VERSION,
        [18] = RL_RRA_LEVEL_2_0,
        [25] = build->compacted,
        [27] = (uint32_t)MIN(build->compacted_size, UINT32_MAX),
    };
    rl_store_words(header, words, G_N_ELEMENTS(words));
    if (tree->node_count)
        put_box(header + 76, &tree->nodes[0].box);
}

static bool write_structure(const RlRraExport *rra, RlTarget target, GError **error) {
    RlRraPlace *place = rl_rra_place(rra, target);
    const RlTree *tree = rl_scene_tree(rra->scene, target);
    size_t size = (size_t)place->header_offset + place->end_offset;
    place->pointers = rl_try_new(uint32_t, tree->node_count, "node pointers", error);
    g_autofree uint8_t *data =
        place->pointers ? rl_try_new(uint8_t, size, "a structure", error) : NULL;
    if (!data)
        return false;
    uint8_t *header = data + place->header_offset;
    rl_store_u64(data, place->header_address);
    rl_store_u32(data + 8, place->header_offset);
    memset(header + place->pointer_offset, 0xFF, place->end_offset - place->pointer_offset);
    if (!(target.is_blas ? rl_rra_put_blas : rl_rra_put_tlas)(rra, target.index, header, error))
        return false;
    put_boxes(tree, place->pointers, header);
    put_header(rra, target, header);

    uint8_t chunk_header[28];
    const uint32_t words[] = {0, 12, place->header_offset, RL_RRA_HEADER_SIZE, target.is_blas};
    rl_store_u64(chunk_header, place->base_address);
    rl_store_words(chunk_header + 8, words, G_N_ELEMENTS(words));
    RlRdfChunk chunk = {RL_RRA_STRUCTURE_CHUNK, STRUCTURE_VERSION, RL_RDF_ZSTD, chunk_header,
                        sizeof chunk_header};
    rl_rdf_writer_add(rra->writer, &chunk, data, size);
    return true;
}

static bool enters_below_roots(const RlScene *scene) {
    for (uint32_t t = 0; t < scene->capture->tlas_count; t++)
        for (uint32_t i = 0; i < scene->tlas_trees[t]->item_count; i++)
            if (scene->tlas_trees[t]->items[i].entry)
                return true;
    return false;
}

bool rl_rra_write_structures(RlRraExport *rra, GError **error) {
    uint32_t count = rra->capture->blas_count + rra->capture->tlas_count;
    bool keep_pointers = enters_below_roots(rra->scene);
    rl_job_begin(rra->job, "Writing structures", count);
    for (uint32_t i = 0; i < count && !rl_rdf_writer_failed(rra->writer); i++) {
        if (!rl_job_check(rra->job, error) ||
            !write_structure(rra, rl_capture_target(rra->capture, i), error))
            return false;
        if (!keep_pointers)
            g_clear_pointer(&rra->places[i].pointers, g_free);
        rl_job_advance(rra->job, 1);
    }
    return true;
}

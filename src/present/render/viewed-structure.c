#include "present/render/viewed-structure.h"

static uint64_t key_of(const RlViewedStructure *viewed, uint32_t instance, uint32_t geometry,
                       uint32_t primitive) {
    if (viewed->tlas)
        return instance;
    const RlBlas *blas = viewed->capture->blases[viewed->target.index];
    if (geometry >= blas->geometry_count || primitive >= blas->geometries[geometry].primitive_count)
        return UINT64_MAX;
    return viewed->geometry_starts[geometry] + primitive;
}

static bool number_primitives(RlViewedStructure *viewed, GError **error) {
    const RlBlas *blas = viewed->capture->blases[viewed->target.index];
    viewed->blases = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(viewed->blases, viewed->target.index);
    viewed->geometry_starts = rl_try_new(uint64_t, blas->geometry_count, "the 3D view", error);
    for (uint32_t i = 0; viewed->geometry_starts && i < blas->geometry_count; i++) {
        viewed->geometry_starts[i] = viewed->key_count;
        viewed->key_count += blas->geometries[i].primitive_count;
    }
    return viewed->geometry_starts != NULL;
}

static bool count_instances(RlViewedStructure *viewed, GError **error) {
    viewed->key_count = viewed->tlas->instance_count;
    viewed->blases = rl_capture_tlas_blases(viewed->capture, viewed->tlas);
    viewed->blas_uses = rl_try_new(uint32_t, viewed->capture->blas_count, "the 3D view", error);
    for (uint32_t i = 0; viewed->blas_uses && i < viewed->tlas->instance_count; i++) {
        const RlInstance *instance = &viewed->tlas->instances[i];
        if (rl_instance_state(instance) != RL_STATE_ACTIVE)
            continue;
        viewed->blas_uses[instance->blas]++;
        viewed->masks[instance->mask] = true;
    }
    return viewed->blas_uses != NULL;
}

static uint32_t *new_list(size_t count, GError **error) {
    uint32_t *list = rl_try_new(uint32_t, count, "the 3D view", error);
    return list ? memset(list, 0xFF, count * sizeof *list) : NULL;
}

static bool index_leaves(RlViewedStructure *viewed, GError **error) {
    const RlTree *tree = viewed->tree;
    viewed->first_items = new_list(viewed->key_count, error);
    viewed->next_items = viewed->first_items ? new_list(tree->item_count, error) : NULL;
    viewed->item_leaves = viewed->next_items ? new_list(tree->item_count, error) : NULL;
    if (!viewed->item_leaves)
        return false;
    /* Backwards, so that each list comes out in the order of the tree. */
    for (uint32_t leaf = tree->node_count; leaf-- > 0;) {
        const RlNode *node = &tree->nodes[leaf];
        for (uint32_t i = 0; node->kind != RL_NODE_BOX && i < node->count; i++) {
            uint32_t at = node->first + i;
            const RlLeafItem *item = &tree->items[at];
            uint64_t key = key_of(viewed, item->instance, item->geometry, item->primitive);
            if (key >= viewed->key_count || viewed->item_leaves[at] != RL_NONE)
                continue;
            viewed->item_leaves[at] = leaf;
            viewed->next_items[at] = viewed->first_items[key];
            viewed->first_items[key] = at;
        }
    }
    return true;
}

RlViewedStructure *rl_viewed_structure_new(RlAnalysis *analysis, RlTarget target, RlJob *job,
                                           GError **error) {
    const RlFrameCameras *cameras = rl_frame_cameras(analysis, job, error);
    if (!cameras)
        return NULL;
    RlViewedStructure *viewed = g_new0(RlViewedStructure, 1);
    viewed->cameras = cameras;
    viewed->analysis = rl_analysis_ref(analysis);
    viewed->capture = rl_analysis_capture(analysis);
    viewed->scene = rl_analysis_scene(analysis);
    viewed->target = target;
    viewed->tree = rl_scene_tree(viewed->scene, target);
    viewed->tlas = target.is_blas ? NULL : viewed->capture->tlases[target.index];
    viewed->bounds = rl_capture_structure(viewed->capture, target)->bounds;
    if (rl_box_is_empty(&viewed->bounds) && viewed->tree->node_count)
        viewed->bounds = rl_viewed_structure_node_bounds(viewed, 0);
    if ((viewed->tlas ? count_instances(viewed, error) : number_primitives(viewed, error)) &&
        rl_job_check(job, error) && index_leaves(viewed, error))
        return viewed;
    rl_viewed_structure_unref(viewed);
    return NULL;
}

void rl_viewed_structure_unref(RlViewedStructure *viewed) {
    if (!viewed || !rl_ref_release(&viewed->references))
        return;
    g_clear_pointer(&viewed->blases, g_array_unref);
    g_free(viewed->blas_uses);
    g_free(viewed->geometry_starts);
    g_free(viewed->first_items);
    g_free(viewed->next_items);
    g_free(viewed->item_leaves);
    rl_analysis_unref(viewed->analysis);
    g_free(viewed);
}

uint32_t rl_viewed_structure_first_item(const RlViewedStructure *viewed, uint32_t instance,
                                        uint32_t geometry, uint32_t primitive) {
    uint64_t key = key_of(viewed, instance, geometry, primitive);
    return key < viewed->key_count ? viewed->first_items[key] : RL_NONE;
}

RlBox rl_viewed_structure_node_bounds(const RlViewedStructure *viewed, uint32_t node) {
    const RlBox *stored = &viewed->tree->nodes[node].box;
    if (rl_box_is_empty(stored) || !rl_tree_box_rotation(viewed->tree, node))
        return *stored;
    RlBox box = RL_BOX_EMPTY;
    for (unsigned corner = 0; corner < 8; corner++) {
        float point[3];
        rl_tree_node_corner(viewed->tree, node, corner, point);
        rl_box_add_point(&box, point);
    }
    return box;
}

RlBox rl_viewed_structure_set_bounds(const RlViewedStructure *viewed, GBytes *nodes) {
    RlBox all = RL_BOX_EMPTY;
    for (uint32_t node = 0; (node = rl_node_set_next(nodes, node)) != RL_NONE; node++) {
        RlBox box = rl_viewed_structure_node_bounds(viewed, node);
        if (!rl_box_is_empty(&box))
            rl_box_add_box(&all, &box);
    }
    return all;
}

GBytes *rl_viewed_structure_leaves(const RlViewedStructure *viewed, uint32_t instance,
                                   uint32_t geometry, uint32_t primitive) {
    const RlTree *tree = viewed->tree;
    uint64_t *bits = rl_node_bits_new(tree, NULL);
    if (!viewed->tlas && primitive == RL_NONE) {
        for (uint32_t item = 0; item < tree->item_count; item++)
            if (tree->items[item].geometry == geometry && viewed->item_leaves[item] != RL_NONE)
                rl_node_bit_set(bits, viewed->item_leaves[item], true);
    }
    for (uint32_t item = rl_viewed_structure_first_item(viewed, instance, geometry, primitive);
         item != RL_NONE; item = viewed->next_items[item])
        rl_node_bit_set(bits, viewed->item_leaves[item], true);
    return rl_node_bits_freeze(tree, bits);
}

const char *rl_viewed_structure_empty_reason(const RlViewedStructure *viewed) {
    const RlStructure *structure = rl_capture_structure(viewed->capture, viewed->target);
    if (viewed->tree->node_count && !rl_box_is_empty(&viewed->bounds))
        return NULL;
    if (structure->damaged)
        return "Its contents could not be read, because the file is damaged.";
    if (structure->build.unknown_contents)
        return "The capture does not hold its contents, as happens with a deserialized structure.";
    if (viewed->tlas)
        return viewed->tlas->instance_count
                   ? "Each of its instances is inactive, or has an empty or missing BLAS."
                   : "This TLAS was built with no instances.";
    return viewed->capture->blases[viewed->target.index]->empty
               ? "This BLAS was built with no geometry data."
               : "Each of its primitives is inactive.";
}

RlFirstView rl_viewed_structure_first_view(const RlViewedStructure *viewed, float aspect) {
    return rl_first_view(viewed->analysis, viewed->cameras, viewed->target, &viewed->bounds,
                         aspect);
}

GBytes *rl_viewed_structure_in_the_way(const RlViewedStructure *viewed, const RlFirstView *view) {
    if (!view->in_the_way)
        return NULL;
    uint64_t *bits = rl_node_bits_new(viewed->tree, NULL);
    for (uint32_t item = 0; item < viewed->tree->item_count; item++) {
        uint32_t leaf = viewed->item_leaves[item];
        uint8_t mask =
            leaf == RL_NONE ? 0 : viewed->tlas->instances[viewed->tree->items[item].instance].mask;
        if (mask && !(mask & ~view->in_the_way))
            rl_node_bit_set(bits, leaf, true);
    }
    return rl_node_bits_freeze(viewed->tree, bits);
}

bool rl_viewed_structure_look_as(const RlViewedStructure *viewed, uint32_t dispatch,
                                 RlFirstView *view, GError **error) {
    const RlDispatchCamera *own = &viewed->cameras->dispatches[dispatch];
    if (own->source == RL_VIEW_FROM_GEOMETRY)
        return rl_fail(error, RL_ERROR_USAGE,
                       "dispatch %u stores no camera, and its rays do not come from one", dispatch);
    *view = rl_view_through(own, viewed->analysis, viewed->target, &viewed->bounds);
    return true;
}

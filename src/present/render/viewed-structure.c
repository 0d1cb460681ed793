#include "present/render/stage.h"

static uint64_t key_of(const RlStage *stage, uint32_t instance, uint32_t geometry,
                       uint32_t primitive) {
    if (stage->tlas)
        return instance;
    const RlBlas *blas = stage->capture->blases[stage->target.index];
    if (geometry >= blas->geometry_count || primitive >= blas->geometries[geometry].primitive_count)
        return UINT64_MAX;
    return stage->geometry_starts[geometry] + primitive;
}

static bool number_primitives(RlStage *stage, GError **error) {
    const RlBlas *blas = stage->capture->blases[stage->target.index];
    stage->blases = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    g_array_append_val(stage->blases, stage->target.index);
    stage->geometry_starts = rl_try_new(uint64_t, blas->geometry_count, "the 3D view", error);
    for (uint32_t i = 0; stage->geometry_starts && i < blas->geometry_count; i++) {
        stage->geometry_starts[i] = stage->key_count;
        stage->key_count += blas->geometries[i].primitive_count;
    }
    return stage->geometry_starts != NULL;
}

static bool count_instances(RlStage *stage, GError **error) {
    stage->key_count = stage->tlas->instance_count;
    stage->blases = rl_capture_tlas_blases(stage->capture, stage->tlas);
    stage->blas_uses = rl_try_new(uint32_t, stage->capture->blas_count, "the 3D view", error);
    for (uint32_t i = 0; stage->blas_uses && i < stage->tlas->instance_count; i++) {
        const RlInstance *instance = &stage->tlas->instances[i];
        if (rl_instance_state(instance) != RL_STATE_ACTIVE)
            continue;
        stage->blas_uses[instance->blas]++;
        stage->masks[instance->mask] = true;
    }
    return stage->blas_uses != NULL;
}

static uint32_t *new_list(size_t count, GError **error) {
    uint32_t *list = rl_try_new(uint32_t, count, "the 3D view", error);
    return list ? memset(list, 0xFF, count * sizeof *list) : NULL;
}

static bool index_leaves(RlStage *stage, GError **error) {
    const RlTree *tree = stage->tree;
    stage->first_items = new_list(stage->key_count, error);
    stage->next_items = stage->first_items ? new_list(tree->item_count, error) : NULL;
    stage->item_leaves = stage->next_items ? new_list(tree->item_count, error) : NULL;
    if (!stage->item_leaves)
        return false;
    /* Backwards, so that each list comes out in the order of the tree. */
    for (uint32_t leaf = tree->node_count; leaf-- > 0;) {
        const RlNode *node = &tree->nodes[leaf];
        for (uint32_t i = 0; node->kind != RL_NODE_BOX && i < node->count; i++) {
            uint32_t at = node->first + i;
            const RlLeafItem *item = &tree->items[at];
            uint64_t key = key_of(stage, item->instance, item->geometry, item->primitive);
            if (key >= stage->key_count || stage->item_leaves[at] != RL_NONE)
                continue;
            stage->item_leaves[at] = leaf;
            stage->next_items[at] = stage->first_items[key];
            stage->first_items[key] = at;
        }
    }
    return true;
}

RlStage *rl_stage_new(RlAnalysis *analysis, RlTarget target, RlJob *job, GError **error) {
    const RlFrameCameras *cameras = rl_frame_cameras(analysis, job, error);
    if (!cameras)
        return NULL;
    RlStage *stage = g_new0(RlStage, 1);
    stage->cameras = cameras;
    stage->analysis = rl_analysis_ref(analysis);
    stage->capture = rl_analysis_capture(analysis);
    stage->scene = rl_analysis_scene(analysis);
    stage->target = target;
    stage->tree = rl_scene_tree(stage->scene, target);
    stage->tlas = target.is_blas ? NULL : stage->capture->tlases[target.index];
    stage->bounds = rl_capture_structure(stage->capture, target)->bounds;
    if (rl_box_is_empty(&stage->bounds) && stage->tree->node_count)
        stage->bounds = rl_stage_node_bounds(stage, 0);
    if ((stage->tlas ? count_instances(stage, error) : number_primitives(stage, error)) &&
        rl_job_check(job, error) && index_leaves(stage, error))
        return stage;
    rl_stage_unref(stage);
    return NULL;
}

RlStage *rl_stage_ref(RlStage *stage) {
    rl_ref_acquire(&stage->references);
    return stage;
}

void rl_stage_unref(RlStage *stage) {
    if (!stage || !rl_ref_release(&stage->references))
        return;
    g_clear_pointer(&stage->blases, g_array_unref);
    g_free(stage->blas_uses);
    g_free(stage->geometry_starts);
    g_free(stage->first_items);
    g_free(stage->next_items);
    g_free(stage->item_leaves);
    rl_analysis_unref(stage->analysis);
    g_free(stage);
}

uint32_t rl_stage_first_item(const RlStage *stage, uint32_t instance, uint32_t geometry,
                             uint32_t primitive) {
    uint64_t key = key_of(stage, instance, geometry, primitive);
    return key < stage->key_count ? stage->first_items[key] : RL_NONE;
}

RlBox rl_stage_node_bounds(const RlStage *stage, uint32_t node) {
    const RlBox *stored = &stage->tree->nodes[node].box;
    if (rl_box_is_empty(stored) || !rl_tree_box_rotation(stage->tree, node))
        return *stored;
    RlBox box = RL_BOX_EMPTY;
    for (unsigned corner = 0; corner < 8; corner++) {
        float point[3];
        rl_tree_node_corner(stage->tree, node, corner, point);
        rl_box_add_point(&box, point);
    }
    return box;
}

RlBox rl_stage_set_bounds(const RlStage *stage, GBytes *nodes) {
    RlBox all = RL_BOX_EMPTY;
    for (uint32_t node = 0; (node = rl_node_set_next(nodes, node)) != RL_NONE; node++) {
        RlBox box = rl_stage_node_bounds(stage, node);
        if (!rl_box_is_empty(&box))
            rl_box_add_box(&all, &box);
    }
    return all;
}

GBytes *rl_stage_leaves(const RlStage *stage, uint32_t instance, uint32_t geometry,
                        uint32_t primitive) {
    const RlTree *tree = stage->tree;
    uint64_t *bits = rl_node_bits_new(tree, NULL);
    if (!stage->tlas && primitive == RL_NONE) {
        for (uint32_t item = 0; item < tree->item_count; item++)
            if (tree->items[item].geometry == geometry && stage->item_leaves[item] != RL_NONE)
                rl_node_bit_set(bits, stage->item_leaves[item], true);
    }
    for (uint32_t item = rl_stage_first_item(stage, instance, geometry, primitive); item != RL_NONE;
         item = stage->next_items[item])
        rl_node_bit_set(bits, stage->item_leaves[item], true);
    return rl_node_bits_freeze(tree, bits);
}

const char *rl_stage_empty_reason(const RlStage *stage) {
    const RlStructure *structure = rl_capture_structure(stage->capture, stage->target);
    if (stage->tree->node_count && !rl_box_is_empty(&stage->bounds))
        return NULL;
    if (structure->damaged)
        return "Its contents could not be read, because the file is damaged.";
    if (structure->build.unknown_contents)
        return "The capture does not hold its contents, as happens with a deserialized structure.";
    if (stage->tlas)
        return stage->tlas->instance_count
                   ? "Each of its instances is inactive, or has an empty or missing BLAS."
                   : "This TLAS was built with no instances.";
    return stage->capture->blases[stage->target.index]->empty
               ? "This BLAS was built with no geometry data."
               : "Each of its primitives is inactive.";
}

RlFirstView rl_stage_first_view(const RlStage *stage, float aspect) {
    return rl_first_view(stage->analysis, stage->cameras, stage->target, &stage->bounds, aspect);
}

GBytes *rl_stage_in_the_way(const RlStage *stage, const RlFirstView *view) {
    if (!view->in_the_way)
        return NULL;
    uint64_t *bits = rl_node_bits_new(stage->tree, NULL);
    for (uint32_t item = 0; item < stage->tree->item_count; item++) {
        uint32_t leaf = stage->item_leaves[item];
        uint8_t mask =
            leaf == RL_NONE ? 0 : stage->tlas->instances[stage->tree->items[item].instance].mask;
        if (mask && !(mask & ~view->in_the_way))
            rl_node_bit_set(bits, leaf, true);
    }
    return rl_node_bits_freeze(stage->tree, bits);
}

bool rl_stage_look_as(const RlStage *stage, uint32_t dispatch, RlFirstView *view, GError **error) {
    const RlDispatchCamera *own = &stage->cameras->dispatches[dispatch];
    if (own->source == RL_VIEW_FROM_GEOMETRY)
        return rl_fail(error, RL_ERROR_USAGE,
                       "dispatch %u stores no camera, and its rays do not come from one", dispatch);
    *view = rl_view_through(own, stage->analysis, stage->target, &stage->bounds);
    return true;
}

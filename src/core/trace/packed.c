#include "core/trace/packed.h"

#include "core/bvh/schedule.h"
#include "core/trace/pack-tree.h"

static bool pack(RlTarget target, RlJob *threads, RlJob *progress, void *data, GError **error) {
    RlPackedScene *packed = data;
    RlPackedTree **trees = target.is_blas ? packed->blases : packed->tlases;
    trees[target.index] = rl_pack_tree(packed, target, threads, progress, error);
    return trees[target.index] != NULL;
}

static bool shares_blas(const RlScene *scene, const RlScene *base, uint32_t index) {
    return index < base->capture->blas_count &&
           base->capture->blases[index] == scene->capture->blases[index] &&
           base->blas_trees[index] == scene->blas_trees[index];
}

static bool pack_blases(RlPackedScene *packed, const RlPackedScene *base, RlJob *job,
                        GError **error) {
    const RlScene *scene = packed->scene;
    g_auto(RlVector) orders = RL_ORDERS;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++) {
        RlOrder order = {{.is_blas = true, .index = i}, scene->blas_trees[i]->node_count};
        if (base && shares_blas(scene, base->scene, i))
            packed->blases[i] = rl_ref(base->blases[i]);
        else if (!rl_vector_append(&orders, &order, 1, error))
            return false;
    }
    if (!rl_schedule_orders(&orders, "Preparing BLASes", pack, packed, job, error))
        return false;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++) {
        packed->blas_records[i] = packed->blases[i]->records;
        packed->blas_stack_size = MAX(packed->blas_stack_size, packed->blases[i]->stack_size);
    }
    return true;
}

static bool pack_tlases(RlPackedScene *packed, RlJob *job, GError **error) {
    g_auto(RlVector) orders = RL_ORDERS;
    for (uint32_t i = 0; i < packed->scene->capture->tlas_count; i++) {
        RlOrder order = {{.index = i}, packed->scene->tlas_trees[i]->node_count};
        if (!rl_vector_append(&orders, &order, 1, error))
            return false;
    }
    return rl_schedule_orders(&orders, "Preparing TLASes", pack, packed, job, error);
}

RlPackedScene *rl_packed_scene_new(const RlScene *scene, const RlPackedScene *base, RlJob *job,
                                   GError **error) {
    const RlCapture *capture = scene->capture;
    g_autoptr(RlPackedScene) packed = g_new0(RlPackedScene, 1);
    packed->scene = scene;
    packed->blases = rl_try_new(RlPackedTree *, capture->blas_count, "packed trees", error);
    if (packed->blases)
        packed->tlases = rl_try_new(RlPackedTree *, capture->tlas_count, "packed trees", error);
    if (packed->tlases)
        packed->blas_records = rl_try_new(const char *, capture->blas_count, "packed trees", error);
    if (!packed->blas_records || !pack_blases(packed, base, job, error) ||
        !pack_tlases(packed, job, error))
        return NULL;
    return g_steal_pointer(&packed);
}

void rl_packed_scene_free(RlPackedScene *packed) {
    if (!packed)
        return;
    for (uint32_t i = 0; packed->blases && i < packed->scene->capture->blas_count; i++)
        rl_packed_tree_unref(packed->blases[i]);
    for (uint32_t i = 0; packed->tlases && i < packed->scene->capture->tlas_count; i++)
        rl_packed_tree_unref(packed->tlases[i]);
    g_free(packed->blases);
    g_free(packed->tlases);
    g_free(packed->blas_records);
    g_free(packed);
}

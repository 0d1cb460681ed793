#include "core/bvh/scene.h"

#include "core/bvh/build.h"
#include "core/bvh/schedule.h"

typedef struct {
    RlScene *scene;
    const RlScene *base; /* NULL unless deriving. */
    RlJob *job;
    RlBox *blas_boxes;
} Assembly;

static bool build(RlTarget target, RlJob *threads, RlJob *progress, void *data, GError **error) {
    const Assembly *assembly = data;
    RlScene *scene = assembly->scene;
    const RlCapture *capture = scene->capture;
    const RlHardware *hardware = scene->hardware ? scene->hardware : rl_hardware_default();
    if (target.is_blas)
        scene->blas_trees[target.index] =
            rl_build_blas(capture->blases[target.index], hardware, threads, progress, error);
    else
        scene->tlas_trees[target.index] =
            rl_build_tlas(capture->tlases[target.index], assembly->blas_boxes, capture->blas_count,
                          hardware, threads, progress, error);
    return rl_scene_tree(scene, target) != NULL;
}

static RlTree *driver_tree(const RlScene *scene, const RlStructure *structure) {
    return !scene->hardware && structure->driver_tree ? rl_ref(structure->driver_tree) : NULL;
}

static bool assemble_blases(Assembly *assembly, GError **error) {
    RlScene *scene = assembly->scene;
    const RlScene *base = assembly->base;
    g_auto(RlVector) orders = RL_ORDERS;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++) {
        const RlBlas *blas = scene->capture->blases[i];
        bool shared = base && i < base->capture->blas_count && base->capture->blases[i] == blas;
        scene->blas_trees[i] =
            shared ? rl_ref(base->blas_trees[i]) : driver_tree(scene, &blas->base);
        RlOrder order = {{.is_blas = true, .index = i}, blas->primitive_count};
        if (!scene->blas_trees[i] && !rl_vector_append(&orders, &order, 1, error))
            return false;
    }
    return rl_schedule_orders(&orders, "Building BLASes", build, assembly, assembly->job, error);
}

static bool same_box(const RlBox *a, const RlBox *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->min[axis] != b->min[axis] || a->max[axis] != b->max[axis])
            return false;
    return true;
}

/* A TLAS's tree outlives an edit of its BLASes while they keep their bounds, and no leaf enters
 * a replaced one below the root. */
static bool tlas_tree_holds(const Assembly *assembly, uint32_t index) {
    const RlScene *scene = assembly->scene, *base = assembly->base;
    const RlTlas *tlas = scene->capture->tlases[index];
    const RlTree *tree = base->tlas_trees[index];
    for (uint32_t i = 0; i < tree->item_count; i++) {
        uint32_t instance = tree->items[i].instance;
        uint32_t blas = instance < tlas->instance_count ? tlas->instances[instance].blas : RL_NONE;
        if (blas >= base->capture->blas_count || blas >= scene->capture->blas_count ||
            scene->blas_trees[blas] == base->blas_trees[blas])
            continue;
        RlBox before = rl_tree_bounds(base->blas_trees[blas]);
        if (tree->items[i].entry != 0 || !same_box(&before, &assembly->blas_boxes[blas]))
            return false;
    }
    return true;
}

static bool assemble_tlases(Assembly *assembly, GError **error) {
    RlScene *scene = assembly->scene;
    const RlScene *base = assembly->base;
    g_autofree RlBox *boxes = rl_try_new(RlBox, scene->capture->blas_count, "BLAS bounds", error);
    if (!boxes)
        return false;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++)
        boxes[i] = rl_tree_bounds(scene->blas_trees[i]);
    assembly->blas_boxes = boxes;

    g_auto(RlVector) orders = RL_ORDERS;
    for (uint32_t i = 0; i < scene->capture->tlas_count; i++) {
        const RlTlas *tlas = scene->capture->tlases[i];
        if (!base || i >= base->capture->tlas_count || base->capture->tlases[i] != tlas)
            scene->tlas_trees[i] = driver_tree(scene, &tlas->base);
        else if (tlas_tree_holds(assembly, i))
            scene->tlas_trees[i] = rl_ref(base->tlas_trees[i]);
        RlOrder order = {{.index = i}, tlas->instance_count};
        if (!scene->tlas_trees[i] && !rl_vector_append(&orders, &order, 1, error))
            return false;
    }
    return rl_schedule_orders(&orders, "Building TLASes", build, assembly, assembly->job, error);
}

static RlScene *assemble(const RlScene *base, RlCapture *capture, const RlHardware *hardware,
                         RlJob *job, GError **error) {
    g_autoptr(RlScene) scene = g_new0(RlScene, 1);
    scene->capture = rl_ref(capture);
    scene->hardware = hardware;
    scene->blas_trees = rl_try_new(RlTree *, capture->blas_count, "trees", error);
    if (scene->blas_trees)
        scene->tlas_trees = rl_try_new(RlTree *, capture->tlas_count, "trees", error);
    Assembly assembly = {.scene = scene, .base = base, .job = job};
    if (!scene->tlas_trees || !assemble_blases(&assembly, error) ||
        !assemble_tlases(&assembly, error))
        return NULL;
    return g_steal_pointer(&scene);
}

RlScene *rl_scene_build(RlCapture *capture, const RlHardware *hardware, RlJob *job,
                        GError **error) {
    return assemble(NULL, capture, hardware, job, error);
}

RlScene *rl_scene_derive(const RlScene *base, RlCapture *edited, RlJob *job, GError **error) {
    return assemble(base, edited, base->hardware, job, error);
}

void rl_scene_unref(RlScene *scene) {
    if (!scene || !rl_ref_release(&scene->references))
        return;
    for (uint32_t i = 0; scene->blas_trees && i < scene->capture->blas_count; i++)
        rl_tree_unref(scene->blas_trees[i]);
    for (uint32_t i = 0; scene->tlas_trees && i < scene->capture->tlas_count; i++)
        rl_tree_unref(scene->tlas_trees[i]);
    g_free(scene->blas_trees);
    g_free(scene->tlas_trees);
    rl_capture_unref(scene->capture);
    g_free(scene);
}

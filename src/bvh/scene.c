#include "bvh/scene.h"

#include "bvh/build.h"

/* A structure of this many primitives or instances gets all the threads to itself. */
enum { LARGE_STRUCTURE = 1 << 17 };

typedef struct {
    RlTarget target;
    uint64_t size;
} Order;

typedef struct {
    RlScene *scene;
    const RlScene *base; /* NULL unless deriving. */
    RlJob *job;
    RlJob *threads; /* For inside one structure. */
    const Order *orders;
    RlBox *blas_boxes;
} Assembly;

static bool build_order(size_t index, unsigned worker, void *data, GError **error) {
    const Assembly *assembly = data;
    RlScene *scene = assembly->scene;
    const RlCapture *capture = scene->capture;
    const RlHardware *hardware = scene->hardware ? scene->hardware : rl_hardware_default();
    RlTarget target = assembly->orders[index].target;
    if (target.is_blas)
        scene->blas_trees[target.index] = rl_build_blas(capture->blases[target.index], hardware,
                                                        assembly->threads, assembly->job, error);
    else
        scene->tlas_trees[target.index] =
            rl_build_tlas(capture->tlases[target.index], assembly->blas_boxes, capture->blas_count,
                          hardware, assembly->threads, assembly->job, error);
    return rl_scene_tree(scene, target) != NULL;
}

static int larger_first(const void *a, const void *b) {
    uint64_t left = ((const Order *)a)->size, right = ((const Order *)b)->size;
    return (left < right) - (left > right);
}

/* Large structures one after the other on all threads, then the rest with a thread each. */
static bool build_orders(Assembly *assembly, GArray *orders, const char *stage, GError **error) {
    if (orders->len == 0)
        return rl_job_check(assembly->job, error);
    g_array_sort(orders, larger_first);
    assembly->orders = &g_array_index(orders, Order, 0);
    uint64_t total = 0;
    for (guint i = 0; i < orders->len; i++)
        total += assembly->orders[i].size;
    rl_job_begin(assembly->job, stage, total);

    guint done = 0;
    assembly->threads = assembly->job;
    for (; done < orders->len; done++) {
        uint64_t size = assembly->orders[done].size;
        if (size < LARGE_STRUCTURE && size * rl_job_threads(assembly->job) <= total)
            break;
        if (!build_order(done, 0, assembly, error))
            return false;
    }
    g_autoptr(RlJob) one_thread = rl_job_new(1);
    assembly->threads = one_thread;
    assembly->orders += done;
    return rl_parallel_for(assembly->job, orders->len - done, build_order, assembly, error);
}

static RlTree *driver_tree(const RlScene *scene, const RlStructure *structure) {
    return !scene->hardware && structure->driver_tree ? rl_tree_ref(structure->driver_tree) : NULL;
}

static bool assemble_blases(Assembly *assembly, GError **error) {
    RlScene *scene = assembly->scene;
    const RlScene *base = assembly->base;
    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(Order));
    for (uint32_t i = 0; i < scene->capture->blas_count; i++) {
        const RlBlas *blas = scene->capture->blases[i];
        bool shared = base && i < base->capture->blas_count && base->capture->blases[i] == blas;
        scene->blas_trees[i] =
            shared ? rl_tree_ref(base->blas_trees[i]) : driver_tree(scene, &blas->base);
        Order order = {{.is_blas = true, .index = i}, blas->primitive_count};
        if (!scene->blas_trees[i])
            g_array_append_val(orders, order);
    }
    return build_orders(assembly, orders, "Building BLASes", error);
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

    g_autoptr(GArray) orders = g_array_new(FALSE, FALSE, sizeof(Order));
    for (uint32_t i = 0; i < scene->capture->tlas_count; i++) {
        const RlTlas *tlas = scene->capture->tlases[i];
        if (!base || i >= base->capture->tlas_count || base->capture->tlases[i] != tlas)
            scene->tlas_trees[i] = driver_tree(scene, &tlas->base);
        else if (tlas_tree_holds(assembly, i))
            scene->tlas_trees[i] = rl_tree_ref(base->tlas_trees[i]);
        Order order = {{.index = i}, tlas->instance_count};
        if (!scene->tlas_trees[i])
            g_array_append_val(orders, order);
    }
    return build_orders(assembly, orders, "Building TLASes", error);
}

static RlScene *assemble(const RlScene *base, RlCapture *capture, const RlHardware *hardware,
                         RlJob *job, GError **error) {
    g_autoptr(RlScene) scene = g_new0(RlScene, 1);
    scene->capture = rl_capture_ref(capture);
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

RlScene *rl_scene_ref(RlScene *scene) {
    rl_ref_acquire(&scene->references);
    return scene;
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

#include "core/trace/reference.h"

#include "core/trace/candidate.h"
#include "core/trace/visits.h"

/* The ray's way through one tree. The call stack is the traversal's stack. */
typedef struct {
    const RlScene *scene;
    const RlRay *world_ray;
    RlHitSearch *search;
    const RlTree *tree;
    const RlTlas *tlas; /* One of these two owns the tree. */
    const RlBlas *blas;
    const uint64_t *hidden;
    RlLocalRay ray;
} Walk;

static void take_up(const Walk *walk, uint32_t index);

static void report(const Walk *walk, RlStep *step) {
    const RlHitSearch *search = walk->search;
    step->t_max = search->t_max;
    if (search->options->on_step)
        search->options->on_step(search->position, step, search->options->step_data);
}

static void find_children(const Walk *walk, const RlNode *node, RlVisits *visits) {
    RlLocalRay ray = walk->ray;
    if (node->rotation &&
        !rl_local_ray_rotate(&walk->ray, walk->tree->rotations[node->rotation - 1], &ray))
        return;
    float span[2];
    for (uint32_t child = node->first; child < node->first + node->count; child++)
        if (!rl_node_is_hidden(walk->hidden, child) &&
            rl_slab_test(&ray, &walk->tree->nodes[child].box, walk->search->t_max, span))
            rl_visits_add(visits, walk->search->options->order, child, span);
}

static void take_up_box(const Walk *walk, const RlNode *node, RlStep *step) {
    RlCounters *counters = walk->search->counters;
    RlVisits visits = {0};
    find_children(walk, node, &visits);
    counters->box_tests += step->tests = node->count;
    counters->box_hits += step->hits = visits.count;
    report(walk, step);
    for (uint32_t i = 0; i < visits.count && !walk->search->ended; i++)
        take_up(walk, visits.children[i]);
}

static void enter_instance(const Walk *outer, const RlInstance *instance, RlLeafItem item) {
    Walk walk = {.scene = outer->scene,
                 .search = outer->search,
                 .blas = rl_capture_instance_blas(outer->scene->capture, instance)};
    if (!walk.blas)
        return;
    walk.tree = outer->scene->blas_trees[instance->blas];
    RlRay ray;
    if (item.entry >= walk.tree->node_count ||
        !rl_ray_to_object(outer->world_ray, instance, &ray) ||
        !rl_local_ray_init(&walk.ray, ray.origin, ray.direction, ray.t_min))
        return;
    walk.search->instance = item.instance;
    walk.search->instance_flags = instance->flags;
    take_up(&walk, item.entry);
    walk.search->instance = RL_NONE;
    walk.search->instance_flags = 0;
}

static void take_up_instance(const Walk *walk, RlLeafItem item, RlStep *step) {
    const RlInstance *instance =
        item.instance < walk->tlas->instance_count ? &walk->tlas->instances[item.instance] : NULL;
    bool passes = instance && instance->mask & walk->world_ray->mask &&
                  walk->search->counters->loops <= RL_MAX_RAY_LOOPS;
    step->tests = 1;
    step->hits = passes;
    report(walk, step);
    if (!passes)
        return;
    RlCounters *counters = walk->search->counters, before = *counters;
    counters->instances++;
    enter_instance(walk, instance, item);
    if (walk->search->options->instance_costs)
        rl_hit_search_add_cost(walk->search, item.instance, &before);
}

static void take_up(const Walk *walk, uint32_t index) {
    const RlNode *node = &walk->tree->nodes[index];
    RlStep step = {.instance = walk->search->instance, .node = index};
    walk->search->counters->loops++;
    if (node->kind == RL_NODE_BOX) {
        take_up_box(walk, node, &step);
    } else if (node->kind == RL_NODE_INSTANCE && walk->tlas) {
        take_up_instance(walk, walk->tree->items[node->first], &step);
    } else {
        if (node->kind != RL_NODE_INSTANCE && walk->blas)
            rl_hit_search_leaf(walk->search, &walk->ray, walk->blas, walk->tree, node, &step);
        report(walk, &step);
    }
}

void rl_reference_trace(const RlScene *scene, RlTarget target, const RlRay *rays, size_t count,
                        const RlTraceOptions *options, RlTraceResult *results) {
    for (size_t i = 0; i < count; i++) {
        const RlRay *ray = &rays[i];
        RlHitSearch search = {.options = options, .counters = &results[i].counters};
        rl_hit_search_start(&search, ray, i, &results[i]);
        Walk walk = {.scene = scene,
                     .world_ray = ray,
                     .search = &search,
                     .tree = rl_scene_tree(scene, target),
                     .tlas = target.is_blas ? NULL : scene->capture->tlases[target.index],
                     .blas = target.is_blas ? scene->capture->blases[target.index] : NULL,
                     .hidden = options->hidden};
        results[i] = (RlTraceResult){0};
        if (walk.tree->node_count > 0 && !rl_node_is_hidden(walk.hidden, 0) &&
            !rl_ray_problem(ray) &&
            rl_local_ray_init(&walk.ray, ray->origin, ray->direction, ray->t_min))
            take_up(&walk, 0);
    }
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

bool rl_results_equal(const RlTraceResult *a, const RlTraceResult *b) {
    return a->found == b->found &&
           same_bytes(&a->hit, &b->hit, offsetof(RlHit, procedural) + sizeof a->hit.procedural) &&
           same_bytes(&a->counters, &b->counters, sizeof a->counters);
}

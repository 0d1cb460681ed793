#include "analyze/frame/fit.h"

#include "analyze/frame/overlap.h"

#include <float.h>

/* As RRA measures a box: no side is thinner than the smallest float. */
static double padded_area(const RlBox *box) {
    if (rl_box_is_empty(box))
        return 0;
    double side[3];
    for (int axis = 0; axis < 3; axis++)
        side[axis] = MAX((double)box->max[axis] - (double)box->min[axis], (double)FLT_MIN);
    return 2 * (side[0] * side[1] + side[1] * side[2] + side[2] * side[0]);
}

typedef struct {
    double area;
    RlBox box;
    unsigned count;
} Triangles;

static void add_triangle(Triangles *triangles, const float *const corners[3]) {
    triangles->area += rl_triangle_area(corners);
    triangles->count++;
    for (int corner = 0; corner < 3; corner++)
        rl_box_add_point(&triangles->box, corners[corner]);
}

static Triangles leaf_triangles(const RlTree *tree, const RlBlas *blas, const RlNode *leaf) {
    Triangles triangles = {.box = RL_BOX_EMPTY};
    for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
        const float *corners[3];
        if (rl_geometry_triangle(&blas->geometries[tree->items[i].geometry],
                                 tree->items[i].primitive, corners))
            add_triangle(&triangles, corners);
    }
    return triangles;
}

static double leaf_score(double weighted_area, double box_area) {
    double score = box_area > FLT_MIN ? weighted_area / box_area : 0;
    return score > 1.01 ? 0 : MIN(score, 1);
}

static double tight_fit(const Triangles *triangles) {
    return triangles->count
               ? leaf_score(4 * triangles->area / triangles->count, padded_area(&triangles->box))
               : 0;
}

float rl_fit_of_triangle(const float *const corners[3]) {
    Triangles triangles = {.box = RL_BOX_EMPTY};
    add_triangle(&triangles, corners);
    return (float)tight_fit(&triangles);
}

static bool is_packet(const RlTree *tree, uint32_t node) {
    return tree->stored_types ? tree->stored_types[node] == RL_STORED_PRIMITIVE_PACKET
                              : tree->hardware && tree->hardware->leaf_triangles > 2;
}

static double fit_in_blas(const RlTree *tree, const RlBlas *blas, uint32_t index) {
    const RlNode *node = &tree->nodes[index];
    if (blas->kind == RL_BOXES || node->kind == RL_NODE_PROCEDURAL)
        return 1;
    if (node->kind == RL_NODE_TRIANGLES) {
        Triangles triangles = leaf_triangles(tree, blas, node);
        return is_packet(tree, index) ? leaf_score(2 * triangles.area, padded_area(&node->box))
                                      : tight_fit(&triangles);
    }
    double children = 0, area = padded_area(&node->box);
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        children += tree->nodes[i].kind == RL_NODE_TRIANGLES
                        ? leaf_triangles(tree, blas, &tree->nodes[i]).area
                        : padded_area(&tree->nodes[i].box);
    return area > 0 ? children / (4 * area) : 0;
}

static double fit_in_tlas(const RlTree *tree, const RlCapture *capture, const RlTlas *tlas,
                          uint32_t index) {
    const RlNode *node = &tree->nodes[index];
    double area = padded_area(&node->box);
    if (node->kind == RL_NODE_BOX) {
        double children = 0;
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            children += padded_area(&tree->nodes[i].box);
        return area > 0 ? MIN(children / (4 * area), 1) : 1;
    }
    const RlInstance *instance = &tlas->instances[tree->items[node->first].instance];
    RlBox box = rl_instance_box(capture, instance);
    double tight = padded_area(&box);
    return tight > 0 ? tight / MAX(tight, area) : 0;
}

float rl_fit_of_node(const RlScene *scene, RlTarget target, uint32_t node) {
    const RlTree *tree = rl_scene_tree(scene, target);
    const RlCapture *capture = scene->capture;
    return (float)(target.is_blas
                       ? fit_in_blas(tree, capture->blases[target.index], node)
                       : fit_in_tlas(tree, capture, capture->tlases[target.index], node));
}

typedef struct {
    double minimum, sum;
    uint64_t count;
} Scores;

static void add_score(Scores *scores, double score) {
    scores->minimum = scores->count++ ? MIN(scores->minimum, score) : score;
    scores->sum += score;
}

static RlFitRange range_of(const Scores *scores) {
    if (scores->count == 0)
        return (RlFitRange){NAN, NAN};
    return (RlFitRange){(float)scores->minimum, (float)(scores->sum / (double)scores->count)};
}

typedef struct {
    const RlScene *scene;
    RlStatistics *statistics;
    RlJob *job;
} Scoring;

static bool score_structure(size_t index, unsigned worker, void *data, GError **error) {
    const Scoring *scoring = data;
    uint32_t tlases = scoring->scene->capture->tlas_count;
    RlTarget target = {index >= tlases, (uint32_t)(index >= tlases ? index - tlases : index)};
    const RlTree *tree = rl_scene_tree(scoring->scene, target);
    Scores all = {0}, boxes = {0}, leaves = {0};
    for (uint32_t node = 0; node < tree->node_count; node++) {
        if (node % 65536 == 65535 && !rl_job_check(scoring->job, error))
            return false;
        double score = rl_fit_of_node(scoring->scene, target, node);
        add_score(&all, score);
        add_score(tree->nodes[node].kind == RL_NODE_BOX ? &boxes : &leaves, score);
    }
    (target.is_blas ? scoring->statistics->blases : scoring->statistics->tlases)[target.index] =
        (RlStructureStatistics){.root = tree->node_count ? rl_fit_of_node(scoring->scene, target, 0)
                                                         : NAN,
                                .all = range_of(&all),
                                .boxes = range_of(&boxes),
                                .leaves = range_of(&leaves)};
    rl_job_advance(scoring->job, 1);
    return true;
}

static void *compute_statistics(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    size_t count = (size_t)capture->tlas_count + capture->blas_count;
    g_autofree RlStatistics *statistics = rl_try_alloc(
        1, sizeof(RlStatistics) + count * sizeof(RlStructureStatistics), "statistics", error);
    if (!statistics)
        return NULL;
    statistics->tlases = statistics->blases + capture->blas_count;
    Scoring scoring = {rl_analysis_scene(analysis), statistics, job};
    rl_job_begin(job, "Scoring trees", count);
    if (!rl_parallel_for(job, count, score_structure, &scoring, error))
        return NULL;
    return g_steal_pointer(&statistics);
}

const RlStatistics *rl_statistics_get(RlAnalysis *analysis, RlJob *job, GError **error) {
    static const RlQuestion question = {compute_statistics, g_free};
    return rl_analysis_ask(analysis, &question, job, error);
}

#include "sweep.h"

typedef struct {
    const RlBox *boxes;
    uint32_t width;
    uint32_t *sorted[3]; /* By centre along each axis, within each range. */
    uint32_t *spare;
    double *areas_after;
    bool *goes_first;
} Sweep;

/* What a subtree costs when it may fill n + 1 of its parent's slots. */
typedef struct {
    double with_slots[RL_MAX_CHILDREN];
} Costs;

double rl_tree_sah_cost(const RlTree *tree) {
    double cost = 0;
    for (const RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        cost += rl_box_area(&node->box) * (node->kind == RL_NODE_BOX ? 1 : node->count);
    return cost;
}

typedef struct {
    double cost;
    int axis;
    uint32_t middle;
} Split;

/* Returns the area of the whole range. Ties go to the more even split. */
static double sweep_axis(const Sweep *sweep, int axis, uint32_t begin, uint32_t end, Split *best) {
    const uint32_t *sorted = sweep->sorted[axis];
    RlBox box = RL_BOX_EMPTY;
    for (uint32_t i = end; i-- > begin;) {
        rl_box_add_box(&box, &sweep->boxes[sorted[i]]);
        sweep->areas_after[i] = rl_box_area(&box);
    }
    box = RL_BOX_EMPTY;
    for (uint32_t i = begin + 1; i < end; i++) {
        rl_box_add_box(&box, &sweep->boxes[sorted[i - 1]]);
        double cost = rl_box_area(&box) * (i - begin) + sweep->areas_after[i] * (end - i);
        if (cost < best->cost || (cost == best->cost && i - begin <= end - i))
            *best = (Split){cost, axis, i};
    }
    return sweep->areas_after[begin];
}

static void divide(const Sweep *sweep, uint32_t begin, uint32_t end, Split split) {
    for (uint32_t i = begin; i < end; i++)
        sweep->goes_first[sweep->sorted[split.axis][i]] = i < split.middle;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t *sorted = sweep->sorted[axis], first = begin, second = split.middle;
        for (uint32_t i = begin; i < end; i++)
            sweep->spare[sweep->goes_first[sorted[i]] ? first++ : second++] = sorted[i];
        memcpy(sorted + begin, sweep->spare + begin, (end - begin) * sizeof *sorted);
    }
}

static Costs build(const Sweep *sweep, uint32_t begin, uint32_t end) {
    Split split = {INFINITY, 0, (begin + end) / 2};
    double area = 0;
    for (int axis = 0; axis < 3; axis++)
        area = sweep_axis(sweep, axis, begin, end, &split);
    Costs costs;
    for (size_t n = 0; n < RL_MAX_CHILDREN; n++)
        costs.with_slots[n] = end - begin == 1 ? area : INFINITY;
    if (end - begin == 1)
        return costs;
    divide(sweep, begin, end, split);
    Costs first = build(sweep, begin, split.middle), second = build(sweep, split.middle, end);
    for (uint32_t n = 1; n < sweep->width; n++)
        for (uint32_t k = 0; k < n; k++)
            costs.with_slots[n] =
                fmin(costs.with_slots[n], first.with_slots[k] + second.with_slots[n - 1 - k]);
    double as_node = area + costs.with_slots[sweep->width - 1];
    for (uint32_t n = 0; n < sweep->width; n++)
        costs.with_slots[n] = fmin(costs.with_slots[n], as_node);
    return costs;
}

typedef struct {
    const RlBox *boxes;
    int axis;
} Along;

static int by_centre(const void *a, const void *b, void *data) {
    const Along *along = data;
    const RlBox *left = &along->boxes[*(const uint32_t *)a];
    const RlBox *right = &along->boxes[*(const uint32_t *)b];
    double difference = ((double)left->min[along->axis] + left->max[along->axis]) -
                        ((double)right->min[along->axis] + right->max[along->axis]);
    return (difference > 0) - (difference < 0);
}

double rl_sweep_sah_cost(const RlBox *boxes, uint32_t count, uint32_t width) {
    if (count < 2)
        return count ? 2 * rl_box_area(boxes) : 0; /* The root is a box node even then. */
    Sweep sweep = {.boxes = boxes,
                   .width = width,
                   .spare = g_new(uint32_t, count),
                   .areas_after = g_new(double, count),
                   .goes_first = g_new(bool, count)};
    for (int axis = 0; axis < 3; axis++) {
        sweep.sorted[axis] = g_new(uint32_t, count);
        for (uint32_t i = 0; i < count; i++)
            sweep.sorted[axis][i] = i;
        g_qsort_with_data(sweep.sorted[axis], (int)count, sizeof(uint32_t), by_centre,
                          &(Along){boxes, axis});
    }
    double cost = build(&sweep, 0, count).with_slots[0];
    for (int axis = 0; axis < 3; axis++)
        g_free(sweep.sorted[axis]);
    g_free(sweep.spare);
    g_free(sweep.areas_after);
    g_free(sweep.goes_first);
    return cost;
}

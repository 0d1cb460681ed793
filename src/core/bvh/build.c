#include "core/bvh/build.h"

#include "core/bvh/hierarchy.h"

#include <float.h>

enum {
    QUANTIZED_BITS = 12,
    TRIANGLE_PAIR_BYTES = 64, /* Four vertices and their indices. */
};

static void refit_leaves(RlTree *tree, const RlBlas *blas) {
    for (RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->kind == RL_NODE_BOX)
            continue;
        node->box = RL_BOX_EMPTY;
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            RlLeafItem item = tree->items[i];
            RlBox box = rl_geometry_primitive_box(&blas->geometries[item.geometry], item.primitive);
            rl_box_add_box(&node->box, &box);
        }
    }
}

static void fit_box_node(RlTree *tree, RlNode *node) {
    RlBox box = RL_BOX_EMPTY;
    for (uint32_t child = node->first; child < node->first + node->count; child++)
        rl_box_add_box(&box, &tree->nodes[child].box);
    node->box = box;
}

/* Snaps the children outwards to a grid that starts at their lowest corner and spans a power of
 * two. As on the hardware, a child is at least one cell thick. */
static void quantize_axis(RlNode *children, uint32_t count, int axis) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        low = MIN(low, children[i].box.min[axis]);
        high = MAX(high, children[i].box.max[axis]);
    }
    if (!(low < high))
        return;
    int exponent;
    if (frexp(high - low, &exponent) == 0.5)
        exponent--;
    double cell = ldexp(1, exponent - QUANTIZED_BITS), cells = 1 / cell;
    for (uint32_t i = 0; i < count; i++) {
        float *min = &children[i].box.min[axis], *max = &children[i].box.max[axis];
        if (*min > *max)
            continue;
        int first = MIN((int)((*min - low) * cells), (1 << QUANTIZED_BITS) - 1);
        int last = MAX((int)ceil((*max - low) * cells), first + 1);
        *min = MIN(*min, (float)(low + first * cell));
        *max = MAX(*max, (float)MIN(low + last * cell, FLT_MAX));
    }
}

static void fit_boxes(RlTree *tree) {
    for (uint32_t i = tree->node_count; i-- > 0;)
        if (tree->nodes[i].kind == RL_NODE_BOX)
            fit_box_node(tree, &tree->nodes[i]);
    if (tree->hardware->precision == RL_BOUNDS_FLOAT32 || tree->node_count == 0)
        return;
    for (const RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        for (int axis = 0; node->kind == RL_NODE_BOX && axis < 3; axis++)
            quantize_axis(&tree->nodes[node->first], node->count, axis);
    fit_box_node(tree, &tree->nodes[0]);
}

/* A box node with its leaves. Its triangles share leaf nodes, where one has room for several. */
static uint64_t box_node_bytes(const RlTree *tree, const RlNode *node) {
    const RlHardware *hardware = tree->hardware;
    uint64_t bytes = hardware->box_node_size;
    uint32_t triangle_bytes = 0;
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const RlNode *child = &tree->nodes[i];
        if (child->kind == RL_NODE_TRIANGLES)
            triangle_bytes += (child->count + 1U) / 2 * TRIANGLE_PAIR_BYTES;
        else if (child->kind == RL_NODE_PROCEDURAL)
            bytes += hardware->leaf_size;
        else if (child->kind == RL_NODE_INSTANCE)
            bytes += hardware->instance_node_size;
    }
    uint64_t leaf_nodes = (triangle_bytes + hardware->leaf_size - 1) / hardware->leaf_size;
    return bytes + leaf_nodes * hardware->leaf_size;
}

/* Takes `tree`, which may be NULL after a failure. */
static RlTree *complete(RlTree *tree, const RlHardware *hardware, GError **error) {
    if (!tree)
        return NULL;
    tree->hardware = hardware;
    fit_boxes(tree);
    tree->modelled_size = hardware->header_size;
    for (const RlNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++)
        if (node->kind == RL_NODE_BOX)
            tree->modelled_size += box_node_bytes(tree, node);
    if (!rl_tree_finish(tree, error))
        g_clear_pointer(&tree, rl_tree_unref);
    return tree;
}

static bool was_updated(const RlBlas *blas) {
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++)
        if (blas->geometries[g].built_from)
            return true;
    return false;
}

RlTree *rl_build_blas(const RlBlas *blas, const RlHardware *hardware, RlJob *job, RlJob *progress,
                      GError **error) {
    g_auto(RlPieces) pieces = {0};
    if (!blas->base.damaged && !rl_pieces_from_blas(blas, &pieces, job, error))
        return NULL;
    RlTree *tree = rl_hierarchy_build(&pieces, hardware, job, progress, error);
    if (tree && was_updated(blas))
        refit_leaves(tree, blas);
    return complete(tree, hardware, error);
}

RlTree *rl_build_tlas(const RlTlas *tlas, const RlBox *blas_boxes, uint32_t blas_count,
                      const RlHardware *hardware, RlJob *job, RlJob *progress, GError **error) {
    g_auto(RlPieces) pieces = {0};
    if (!rl_pieces_from_tlas(tlas, blas_boxes, blas_count, &pieces, error))
        return NULL;
    return complete(rl_hierarchy_build(&pieces, hardware, job, progress, error), hardware, error);
}

RlBox rl_tree_bounds(const RlTree *tree) {
    RlBox box = RL_BOX_EMPTY;
    if (tree->node_count == 0 || rl_box_is_empty(&tree->nodes[0].box))
        return box;
    if (!tree->nodes[0].rotation)
        return tree->nodes[0].box;
    for (unsigned corner = 0; corner < 8; corner++) {
        float point[3];
        rl_tree_node_corner(tree, 0, corner, point);
        rl_box_add_point(&box, point);
    }
    /* The rotation rounds, and is orthonormal only to a float's precision. */
    float margin = 0;
    for (int axis = 0; axis < 3; axis++)
        margin = fmaxf(margin, fmaxf(-box.min[axis], box.max[axis]) * 0x1p-20F);
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] -= margin;
        box.max[axis] += margin;
    }
    return box;
}

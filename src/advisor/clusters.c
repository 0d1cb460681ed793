#include "advisor/clusters.h"

/* More parts must shrink the boxes to this share, to be worth their instances. */
static const double worthwhile = 0.9;

static double area_of_children(const RlTree *tree, const RlNode *node) {
    double area = 0;
    for (uint32_t child = node->first; child < node->first + node->count; child++)
        area += rl_box_area(&tree->nodes[child].box);
    return area;
}

/* The position in the cut of the largest box node whose children still fit, or RL_NONE. */
static uint32_t node_to_open(const RlTree *tree, const RlClusters *cut, uint32_t limit) {
    uint32_t chosen = RL_NONE;
    double largest = 0;
    for (uint32_t i = 0; i < cut->count; i++) {
        const RlNode *node = &tree->nodes[cut->nodes[i]];
        if (node->kind == RL_NODE_BOX && node->count > 0 && cut->count - 1 + node->count <= limit &&
            rl_box_area(&node->box) > largest) {
            largest = rl_box_area(&node->box);
            chosen = i;
        }
    }
    return chosen;
}

RlClusters rl_clusters_find(const RlTree *tree, uint32_t limit) {
    RlClusters cut = {.count = 1, .box_area = 1}, best = cut;
    uint32_t position = tree->node_count ? node_to_open(tree, &cut, limit) : RL_NONE;
    for (; position != RL_NONE; position = node_to_open(tree, &cut, limit)) {
        const RlNode *node = &tree->nodes[cut.nodes[position]];
        cut.box_area += (area_of_children(tree, node) - rl_box_area(&node->box)) /
                        rl_box_area(&tree->nodes[0].box);
        cut.nodes[position] = node->first;
        for (uint32_t child = 1; child < node->count; child++)
            cut.nodes[cut.count++] = node->first + child;
        if (cut.box_area < worthwhile * best.box_area)
            best = cut;
    }
    return best;
}

bool rl_clusters_partition(const RlBlas *blas, const RlTree *tree, const RlClusters *clusters,
                           RlPartition *partition, GError **error) {
    partition->count = clusters->count;
    partition->part_of = rl_try_new(uint8_t, blas->primitive_count, "a split", error);
    g_autofree uint8_t *node_parts =
        partition->part_of ? rl_try_new(uint8_t, tree->node_count, "a split", error) : NULL;
    if (!node_parts)
        return false;
    for (uint32_t i = 0; i < clusters->count; i++) {
        partition->frames[i] = RL_FRAME_IDENTITY;
        node_parts[clusters->nodes[i]] = (uint8_t)i;
    }
    g_autofree size_t *starts = g_new0(size_t, (size_t)blas->geometry_count + 1);
    for (uint32_t g = 0; g < blas->geometry_count; g++)
        starts[g + 1] = starts[g] + blas->geometries[g].primitive_count;
    /* Children come after their parent, and nodes above the cut have part 0. */
    for (uint32_t i = 0; i < tree->node_count; i++) {
        const RlNode *node = &tree->nodes[i];
        for (uint32_t at = node->first; at < node->first + node->count; at++) {
            if (node->kind == RL_NODE_BOX)
                node_parts[at] |= node_parts[i];
            else
                partition->part_of[starts[tree->items[at].geometry] + tree->items[at].primitive] =
                    node_parts[i];
        }
    }
    return true;
}

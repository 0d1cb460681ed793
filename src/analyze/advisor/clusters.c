#include "analyze/advisor/clusters.h"

/* More parts must shrink the boxes to this share, to be worth their instances. */
static const double worthwhile = 0.9;

/* The position in the cut of the largest box node whose children still fit, or RL_NONE. */
static uint32_t node_to_open(const RlTree *tree, const RlClusters *cut, uint32_t limit) {
    uint32_t chosen = RL_NONE;
    double largest = 0;
    for (uint32_t i = 0; i < cut->node_count; i++) {
        const RlNode *node = &tree->nodes[cut->nodes[i]];
        if (node->kind == RL_NODE_BOX && node->count > 0 &&
            cut->node_count - 1 + node->count <= limit && rl_box_area(&node->box) > largest) {
            largest = rl_box_area(&node->box);
            chosen = i;
        }
    }
    return chosen;
}

static bool join_two_parts(RlClusters *cut, RlBox *boxes) {
    uint8_t count = (uint8_t)cut->count;
    for (uint8_t a = 0; a < count; a++)
        for (uint8_t b = a + 1; b < count; b++) {
            RlBox both = boxes[a];
            rl_box_add_box(&both, &boxes[b]);
            if (rl_box_area(&both) > rl_box_area(&boxes[a]) + rl_box_area(&boxes[b]))
                continue;
            uint8_t last = (uint8_t)--cut->count;
            boxes[a] = both;
            boxes[b] = boxes[last];
            for (uint8_t *part = cut->part_of; part < cut->part_of + cut->node_count; part++)
                *part = *part == b ? a : *part == last ? b : *part;
            return true;
        }
    return false;
}

/* A node has as many children as the hardware allows, so a cut also runs through compact objects.
 * This puts their pieces back together. */
static void join_parts(const RlTree *tree, RlClusters *cut) {
    RlBox boxes[RL_MAX_PARTS] = {0};
    for (cut->count = 0; cut->count < cut->node_count; cut->count++) {
        boxes[cut->count] = tree->nodes[cut->nodes[cut->count]].box;
        cut->part_of[cut->count] = (uint8_t)cut->count;
    }
    while (join_two_parts(cut, boxes))
        continue;
    cut->box_area = 0;
    for (uint32_t i = 0; i < cut->count; i++)
        cut->box_area += rl_box_area(&boxes[i]) / rl_box_area(&tree->nodes[0].box);
}

RlClusters rl_clusters_find(const RlTree *tree, uint32_t limit) {
    RlClusters cut = {.count = 1, .node_count = 1, .box_area = 1}, best = cut;
    uint32_t position = tree->node_count ? node_to_open(tree, &cut, limit) : RL_NONE;
    for (; position != RL_NONE; position = node_to_open(tree, &cut, limit)) {
        const RlNode *node = &tree->nodes[cut.nodes[position]];
        cut.nodes[position] = node->first;
        for (uint32_t child = 1; child < node->count; child++)
            cut.nodes[cut.node_count++] = node->first + child;
        join_parts(tree, &cut);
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
    for (uint32_t i = 0; i < clusters->node_count; i++) {
        partition->frames[clusters->part_of[i]] = RL_AXES_IDENTITY;
        node_parts[clusters->nodes[i]] = clusters->part_of[i];
    }
    g_autofree size_t *starts =
        rl_try_new(size_t, (size_t)blas->geometry_count + 1, "a split", error);
    if (!starts)
        return false;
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

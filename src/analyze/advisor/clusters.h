/* Cuts a BLAS into compact parts, along the top of its tree. */
#pragma once

#include "analyze/advisor/edit/edit.h"
#include "core/bvh/tree.h"

typedef struct {
    uint32_t count, node_count;
    uint32_t nodes[RL_MAX_PARTS];
    uint8_t part_of[RL_MAX_PARTS]; /* For each of those nodes; below `count`. */
    double box_area;               /* Of the parts, as a share of the root's. */
} RlClusters;

/* The cut of at most `limit` nodes that leaves out the most empty space. Nodes with none between
 * them share a part. `tree` is ours. */
RlClusters rl_clusters_find(const RlTree *tree, uint32_t limit);

bool rl_clusters_partition(const RlBlas *blas, const RlTree *tree, const RlClusters *clusters,
                           RlPartition *partition, GError **error);

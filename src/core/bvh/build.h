/* Builds the tree of one structure for a hardware model. The result does not depend on the number
 * of threads. `progress` advances by one for each active primitive or instance. */
#pragma once

#include "core/bvh/tree.h"

RlTree *rl_build_blas(const RlBlas *blas, const RlHardware *hardware, RlJob *job, RlJob *progress,
                      GError **error);

/* `blas_boxes` has rl_tree_bounds of the tree of each of the capture's BLASes. */
RlTree *rl_build_tlas(const RlTlas *tlas, const RlBox *blas_boxes, uint32_t blas_count,
                      const RlHardware *hardware, RlJob *job, RlJob *progress, GError **error);

/* The root's box in the structure's own, unrotated space; empty if the tree is. */
RlBox rl_tree_bounds(const RlTree *tree);

/* Sorts pieces into a binary SAH tree, and collapses that to a hardware model's width. */
#pragma once

#include "core/bvh/pieces.h"

/* Reorders `pieces`. Only the leaves of the result have their boxes, and it is not finished.
 * Advances `progress` by one for each item, and takes its threads from `job`. */
RlTree *rl_hierarchy_build(RlPieces *pieces, const RlHardware *hardware, RlJob *job,
                           RlJob *progress, GError **error);

/* Writes the records of one tree. */
#pragma once

#include "core/trace/packed.h"

/* A TLAS needs the BLASes of `packed` to be in place. Advances `progress` by one for each node. */
RlPackedTree *rl_pack_tree(const RlPackedScene *packed, RlTarget target, RlJob *job,
                           RlJob *progress, GError **error);
void rl_packed_tree_unref(RlPackedTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlPackedTree, rl_packed_tree_unref)

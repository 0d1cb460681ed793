/* The yardstick for tree quality: a full-sweep SAH build that shares no code with the builder. */
#pragma once

#include "core/bvh/tree.h"

/* A tree's SAH cost: each node's area times its weight. A box node weighs 1, and a leaf 1 for each
 * primitive or instance in it. Divided by the root's area, it is the work that a random ray
 * expects. */
double rl_tree_sah_cost(const RlTree *tree);

/* The same for a tree over `boxes` that tries every split along every axis, and is then collapsed
 * in the cheapest way to `width` children a node. Every leaf holds one box. */
double rl_sweep_sah_cost(const RlBox *boxes, uint32_t count, uint32_t width);

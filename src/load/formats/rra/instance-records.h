/* On RT IP 3.1, an instance's index and transform are in a record apart from its node. */
#pragma once

#include "load/formats/rra/walk.h"

/* For each instance node of a tree from rl_rra_walk, by node index, its record. Fails unless each
 * record's transform is the inverse of its node's. Free the array with g_free. */
const uint8_t **rl_rra_instance_records(const RlRraStructure *structure, const RlTree *tree,
                                        GError **error);

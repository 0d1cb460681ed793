/* The words for a node in the tree, and the search over them. Free strings with g_free. */
#pragma once

#include "base/vector.h"
#include "present/render/viewed-structure.h"

/* "Instance 7: Bridge", by its own name or else by that of its BLAS. */
char *rl_instance_title(const RlViewedStructure *viewed, uint32_t instance);
/* "Box32 12", "Instance 7: Bridge" or "Triangles 4, 5", with its address in a driver's tree. */
char *rl_node_title(const RlViewedStructure *viewed, uint32_t node);

/* "missing BLAS" or "empty BLAS" for such an instance; else NULL. A static string. */
const char *rl_node_problem(const RlViewedStructure *viewed, uint32_t node);

/* The nodes that a query finds, as uint32_t. A number is that of an instance, a primitive or a box
 * node, and 0x starts the address of a node or of an instance's BLAS. Other text is part of the
 * name of a node's type, instance, BLAS or geometry, in any letter case. */
bool rl_node_search(const RlViewedStructure *viewed, const char *query, RlVector *found, RlJob *job,
                    GError **error);

/* Finds a TLAS, BLAS, instance, dispatch, ray or node by name, index or address. */
#pragma once

#include "analyze/frame/analysis.h"
#include "analyze/frame/location.h"
#include "base/vector.h"

typedef struct {
    char *title;  /* "BLAS 12" */
    char *detail; /* Its name and address. */
    RlLocation location;
} RlMatch;

/* At most `limit` RlMatch, best first. A query is a piece of a name, an index ("12", "blas 12",
 * "instance 7"), an address ("0x1f000", also one inside a structure), or the coordinates of a
 * launch ("640,360", "ray 640 360") in any dispatch. */
GArray *rl_search(const RlCapture *capture, RlAnalysis *analysis, const char *query, unsigned limit,
                  RlJob *job, GError **error);

/* All the nodes of a tree that a query finds, as uint32_t. An index is that of an instance, a
 * primitive or a box node, an address that of a node or of an instance's BLAS, and a name that of a
 * node's type, instance, BLAS or geometry. */
bool rl_search_nodes(const RlScene *scene, RlTarget target, const char *query, RlVector *found,
                     RlJob *job, GError **error);

/* Finds a TLAS, BLAS, instance, dispatch or ray by name, index or address. */
#pragma once

#include "analyze/frame/analysis.h"
#include "analyze/frame/location.h"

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

/* All the TLASes and BLASes of a file, from their chunks into a capture. */
#pragma once

#include "load/formats/load.h"
#include "load/formats/rra/header.h"

typedef struct {
    RlRraHeader *blases, *tlases;
    uint32_t blas_count, tlas_count;
    uint32_t level; /* The highest RT IP level among them. */
    bool from_radv;
} RlRraHeaders;

void rl_rra_headers_clear(RlRraHeaders *headers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRraHeaders, rl_rra_headers_clear)

/* Returns an unfinished capture with its structures set, and room for its dispatches. */
RlCapture *rl_rra_structures_load(RlContainer *container, RlLoadDepth depth,
                                  uint32_t dispatch_count, RlRraHeaders *headers, RlJob *job,
                                  GError **error);

/* The plain traversal that defines the counters. Every other kernel must equal it. */
#pragma once

#include "core/trace/trace.h"

/* `options` is not NULL. */
void rl_reference_trace(const RlScene *scene, RlTarget target, const RlRay *rays, size_t count,
                        const RlTraceOptions *options, RlTraceResult *results);

/* Whether two results are the same, bit for bit. */
bool rl_results_equal(const RlTraceResult *a, const RlTraceResult *b);

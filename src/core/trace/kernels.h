/* The tuned kernels: the code in tuned/, compiled once for each instruction set. */
#pragma once

#include "core/trace/packed.h"
#include "core/trace/trace.h"

/* The arguments of one call. The target's tree is not empty, and `options` is not NULL. */
typedef struct {
    const RlPackedScene *scene;
    RlTarget target;
    const RlPackedTree *tree; /* The target's. */
    const RlRay *rays;
    size_t count;
    const RlTraceOptions *options;
    RlTraceResult *results;
} RlRayBatch;

typedef struct {
    const char *name;
    void (*trace)(const RlRayBatch *batch);
} RlTunedKernel;

/* Those that this processor can run, the slowest first. There is always one. */
const RlTunedKernel *rl_tuned_kernels(size_t *count);

/* For tests and benchmarks. A NULL `kernel` is the reference. */
RlTracer *rl_tracer_new_with_kernel(RlScene *scene, const RlTunedKernel *kernel, RlJob *job,
                                    GError **error);

void rl_trace_batch_portable(const RlRayBatch *batch);
void rl_trace_batch_avx2(const RlRayBatch *batch);
void rl_trace_batch_avx512(const RlRayBatch *batch);

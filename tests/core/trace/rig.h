/* Traces with every kernel that this processor runs, and fails unless each equals the reference
 * bit for bit. So whatever a test asserts of a result holds for all of them. */
#pragma once

#include "core/bvh/random-scene.h"
#include "core/trace/trace.h"
#include "support/files.h"

typedef struct {
    RlCapture *capture;
    RlScene *scene;
    GPtrArray *tracers; /* The reference comes first. */
    RlTarget target;
    RlTraceOptions options;
} Rig;

/* Takes the capture. `hardware` is a model's name, or NULL to keep drivers' trees. */
Rig rig_new(RlCapture *capture, const char *hardware);
/* One instance of one BLAS, which it takes. */
Rig rig_of_instance(RlBlas *blas, RlInstance instance);
void rig_clear(Rig *rig);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rig, rig_clear)

/* Free the results with g_free. */
RlTraceResult *rig_trace_all(const Rig *rig, const RlRay *rays, size_t count);
/* Traces the ray alone, and as a batch of copies, which kernels treat differently. */
RlTraceResult rig_trace(const Rig *rig, RlRay ray);

void assert_same_results(const RlTraceResult *expected, const RlTraceResult *actual, size_t count,
                         const char *kernel);

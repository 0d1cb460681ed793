#include "trace/reference.h"

enum { PARALLEL_BATCH = 2048 };

struct RlTracer {
    RlScene *scene;
    RlRefCount references;
};

RlTracer *rl_tracer_new(RlScene *scene, RlKernel kernel, RlJob *job, GError **error) {
    RlTracer *tracer = g_new0(RlTracer, 1);
    tracer->scene = rl_scene_ref(scene);
    return tracer;
}

RlTracer *rl_tracer_derive(const RlTracer *base, RlScene *scene, RlJob *job, GError **error) {
    return rl_tracer_new(scene, RL_KERNEL_REFERENCE, job, error);
}

RlTracer *rl_tracer_ref(RlTracer *tracer) {
    rl_ref_acquire(&tracer->references);
    return tracer;
}

void rl_tracer_unref(RlTracer *tracer) {
    if (!tracer || !rl_ref_release(&tracer->references))
        return;
    rl_scene_unref(tracer->scene);
    g_free(tracer);
}

RlScene *rl_tracer_scene(const RlTracer *tracer) {
    return tracer->scene;
}

const char *rl_tracer_kernel_name(const RlTracer *tracer) {
    return "reference";
}

void rl_trace_rays(const RlTracer *tracer, RlTarget target, const RlRay *rays, size_t count,
                   const RlTraceOptions *options, RlTraceResult *results) {
    static const RlTraceOptions defaults = {0};
    rl_reference_trace(tracer->scene, target, rays, count, options ? options : &defaults, results);
}

typedef struct {
    const RlTracer *tracer;
    RlTarget target;
    const RlRay *rays;
    size_t count;
    RlTraceResult *results;
    RlJob *job;
} Batches;

static bool trace_batch(size_t index, unsigned worker, void *data, GError **error) {
    const Batches *batches = data;
    size_t first = index * PARALLEL_BATCH, count = MIN(batches->count - first, PARALLEL_BATCH);
    rl_trace_rays(batches->tracer, batches->target, batches->rays + first, count, NULL,
                  batches->results + first);
    rl_job_advance(batches->job, count);
    return true;
}

bool rl_trace_rays_parallel(const RlTracer *tracer, RlTarget target, const RlRay *rays,
                            size_t count, RlTraceResult *results, RlJob *job, GError **error) {
    Batches batches = {tracer, target, rays, count, results, job};
    rl_job_begin(job, "Tracing rays", count);
    return rl_parallel_for(job, (count + PARALLEL_BATCH - 1) / PARALLEL_BATCH, trace_batch,
                           &batches, error);
}

#include "trace/kernels.h"
#include "trace/reference.h"
#include "trace/visits.h"

enum { PARALLEL_BATCH = 2048, LARGEST_BATCH = INT32_MAX };

struct RlTracer {
    RlScene *scene;
    const RlTunedKernel *kernel; /* These two are NULL for the reference. */
    RlPackedScene *packed;
    RlRefCount references;
};

static RlTracer *new_tracer(RlScene *scene, const RlTunedKernel *kernel, const RlPackedScene *base,
                            RlJob *job, GError **error) {
    g_autoptr(GError) problem = NULL;
    RlPackedScene *packed = kernel ? rl_packed_scene_new(scene, base, job, &problem) : NULL;
    /* The reference still serves a tree that is too large to pack. */
    if (problem && !g_error_matches(problem, RL_ERROR, RL_ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    RlTracer *tracer = g_new0(RlTracer, 1);
    tracer->scene = rl_scene_ref(scene);
    tracer->kernel = packed ? kernel : NULL;
    tracer->packed = packed;
    return tracer;
}

RlTracer *rl_tracer_new(RlScene *scene, RlKernel kernel, RlJob *job, GError **error) {
    size_t count;
    const RlTunedKernel *tuned = rl_tuned_kernels(&count);
    return new_tracer(scene, kernel == RL_KERNEL_AUTO ? &tuned[count - 1] : NULL, NULL, job, error);
}

RlTracer *rl_tracer_new_with_kernel(RlScene *scene, const RlTunedKernel *kernel, RlJob *job,
                                    GError **error) {
    return new_tracer(scene, kernel, NULL, job, error);
}

RlTracer *rl_tracer_derive(const RlTracer *base, RlScene *scene, RlJob *job, GError **error) {
    return new_tracer(scene, base->kernel, base->packed, job, error);
}

RlTracer *rl_tracer_ref(RlTracer *tracer) {
    rl_ref_acquire(&tracer->references);
    return tracer;
}

void rl_tracer_unref(RlTracer *tracer) {
    if (!tracer || !rl_ref_release(&tracer->references))
        return;
    rl_packed_scene_free(tracer->packed);
    rl_scene_unref(tracer->scene);
    g_free(tracer);
}

RlScene *rl_tracer_scene(const RlTracer *tracer) {
    return tracer->scene;
}

const char *rl_tracer_kernel_name(const RlTracer *tracer) {
    return tracer->kernel ? tracer->kernel->name : "reference";
}

void rl_trace_rays(const RlTracer *tracer, RlTarget target, const RlRay *rays, size_t count,
                   const RlTraceOptions *options, RlTraceResult *results) {
    static const RlTraceOptions defaults = {0};
    options = options ? options : &defaults;
    if (!tracer->kernel || options->on_step || count > LARGEST_BATCH ||
        rl_scene_tree(tracer->scene, target)->node_count == 0 ||
        rl_node_is_hidden(options->hidden, 0)) {
        rl_reference_trace(tracer->scene, target, rays, count, options, results);
        return;
    }
    const RlPackedScene *packed = tracer->packed;
    const RlPackedTree *tree = (target.is_blas ? packed->blases : packed->tlases)[target.index];
    tracer->kernel->trace(&(RlBatch){packed, target, tree, rays, count, options, results});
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

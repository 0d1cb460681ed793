#include "capture/writer/order.h"
#include "core/trace/costs.h"
#include "core/trace/gaps.h"
#include "core/trace/kernels.h"
#include "core/trace/reference.h"
#include "core/trace/visits.h"

enum { PARALLEL_BATCH = 2048, LARGEST_BATCH = INT32_MAX };

typedef struct {
    uint32_t first;         /* The number of the first among those of all TLASes. */
    uint8_t known, unknown; /* Their masks together, by whether their contents are known. */
} Instances;

struct RlTracer {
    RlScene *scene;
    const RlTunedKernel *kernel; /* These two are NULL for the reference. */
    RlPackedScene *packed;
    Instances *instances; /* For each TLAS, and an end. */
    RlRefCount references;
};

static Instances *gather_instances(const RlCapture *capture, GError **error) {
    Instances *all = rl_try_new(Instances, (size_t)capture->tlas_count + 1, "TLASes", error);
    for (uint32_t t = 0; all && t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        if (__builtin_add_overflow(all[t].first, tlas->instance_count, &all[t + 1].first)) {
            g_set_error(error, RL_ERROR, RL_ERROR_LIMIT,
                        "the TLASes have too many instances in all");
            g_free(all);
            return NULL;
        }
        if (!rl_structure_contents_known(&tlas->base))
            all[t].unknown = UINT8_MAX;
        for (uint32_t i = 0; i < tlas->instance_count; i++) {
            const RlBlas *blas = rl_capture_instance_blas(capture, &tlas->instances[i]);
            if (blas && rl_structure_contents_known(&blas->base))
                all[t].known |= tlas->instances[i].mask;
            else if (blas)
                all[t].unknown |= tlas->instances[i].mask;
        }
    }
    return all;
}

static RlTracer *new_tracer(RlScene *scene, const RlTunedKernel *kernel, const RlPackedScene *base,
                            RlJob *job, GError **error) {
    g_autofree Instances *instances = gather_instances(scene->capture, error);
    if (!instances)
        return NULL;
    g_autoptr(GError) problem = NULL;
    RlPackedScene *packed = kernel ? rl_packed_scene_new(scene, base, job, &problem) : NULL;
    /* The reference still serves a tree that is too large to pack. */
    if (problem && !g_error_matches(problem, RL_ERROR, RL_ERROR_LIMIT)) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    RlTracer *tracer = g_new0(RlTracer, 1);
    tracer->scene = rl_ref(scene);
    tracer->kernel = packed ? kernel : NULL;
    tracer->packed = packed;
    tracer->instances = g_steal_pointer(&instances);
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
    g_free(tracer->instances);
    g_free(tracer);
}

RlScene *rl_tracer_scene(const RlTracer *tracer) {
    return tracer->scene;
}

const char *rl_tracer_kernel_name(const RlTracer *tracer) {
    return tracer->kernel ? tracer->kernel->name : "reference";
}

RlContents rl_tracer_contents(const RlTracer *tracer, uint32_t tlas, uint32_t mask) {
    if (tlas >= tracer->scene->capture->tlas_count || !(tracer->instances[tlas].unknown & mask))
        return RL_CONTENTS_KNOWN;
    return tracer->instances[tlas].known & mask ? RL_CONTENTS_PARTLY_KNOWN : RL_CONTENTS_UNKNOWN;
}

uint32_t rl_tracer_first_instance(const RlTracer *tracer, uint32_t tlas) {
    return tracer->instances[tlas].first;
}

uint32_t rl_tracer_instance_count(const RlTracer *tracer) {
    return tracer->instances[tracer->scene->capture->tlas_count].first;
}

uint32_t rl_tracer_instance_tlas(const RlTracer *tracer, uint32_t number) {
    return (uint32_t)RL_BINARY_SEARCH(i, tracer->scene->capture->tlas_count,
                                      tracer->instances[i + 1].first > number);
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
    tracer->kernel->trace(&(RlRayBatch){packed, target, tree, rays, count, options, results});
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

#include "compare/rerun.h"

#include "analysis/breakdown.h"
#include "analysis/walk.h"
#include "model/objects.h"

/* What one worker found on one TLAS. */
typedef struct {
    uint64_t rays, loops, any_hit_calls;
    bool rejected;
    RlInstanceCost *instances;
} Sums;

typedef struct {
    const RlTracer *tracer;
    const RlCapture *capture;
    const uint32_t *tlases;
    RlRejection rule;
    Sums *sums; /* For each worker, one for each TLAS. */
} Running;

typedef struct {
    uint32_t count;
    bool rejected;
    RlRay rays[RL_REPLAY_BATCH];
    uint32_t rejections[RL_REPLAY_BATCH][2]; /* Still to make: of triangles, and of boxes. */
    RlTraceResult results[RL_REPLAY_BATCH];
} Batch;

static bool decide(size_t ray, RlHit *candidate, void *data) {
    Batch *batch = data;
    uint32_t *left = &batch->rejections[ray][candidate->procedural];
    if (*left == 0)
        return true;
    --*left;
    batch->rejected = true;
    return false;
}

static void add_ray(Batch *batch, const RlRayRecord *record, RlRejection rule) {
    bool counted = rule == RL_REJECT_AS_MANY && record->has & RL_HAS_SHADER_CALLS;
    uint32_t boxes = counted ? record->intersection_calls : 0;
    batch->rays[batch->count] = record->ray;
    uint32_t calls = counted ? record->any_hit_calls : 0;
    /* Where only the calls were counted, all but the one that gave the hit are taken to reject. */
    batch->rejections[batch->count][0] = counted && record->any_hit_rejections != RL_NONE
                                             ? record->any_hit_rejections
                                             : calls - (calls && record->result != RL_RESULT_MISS);
    batch->rejections[batch->count++][1] = boxes - (boxes && record->result != RL_RESULT_MISS);
}

static bool trace_batch(const Running *running, Batch *batch, uint32_t tlas, unsigned worker,
                        GError **error) {
    Sums *sums = &running->sums[(size_t)worker * running->capture->tlas_count + tlas];
    if (!sums->instances)
        sums->instances = rl_try_new(RlInstanceCost, running->capture->tlases[tlas]->instance_count,
                                     "instance costs", error);
    if (!sums->instances)
        return false;
    RlTraceOptions options = {decide, batch, .instance_costs = sums->instances};
    rl_trace_rays(running->tracer, (RlTarget){.index = tlas}, batch->rays, batch->count, &options,
                  batch->results);
    uint64_t loops = 0, any_hit_calls = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        loops += batch->results[i].counters.loops;
        any_hit_calls += batch->results[i].counters.any_hit_calls;
    }
    sums->rejected |= batch->rejected;
    sums->rays += batch->count;
    sums->loops += loops;
    sums->any_hit_calls += any_hit_calls;
    return true;
}

static bool run_block(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                      GError **error) {
    const Running *running = data;
    Batch batch;
    batch.rejected = false;
    for (uint32_t first = 0; first < block->ray_count;) {
        uint32_t named = block->rays[first].tlas;
        for (batch.count = 0; first < block->ray_count && batch.count < RL_REPLAY_BATCH &&
                              block->rays[first].tlas == named;)
            add_ray(&batch, &block->rays[first++], running->rule);
        uint32_t tlas = running->tlases && named != RL_NONE ? running->tlases[named] : named;
        if (tlas != RL_NONE && !trace_batch(running, &batch, tlas, worker, error))
            return false;
    }
    return true;
}

static void add_sums(RlRerun *rerun, const RlCapture *capture, uint32_t index, const Sums *sums) {
    const RlTlas *tlas = capture->tlases[index];
    uint32_t object = rl_capture_object(capture, (RlTarget){.index = index})->current;
    RlInstanceCost *top_level = &rerun->structures[capture->blas_count + object];
    rerun->rejected |= sums->rejected;
    rerun->rays += sums->rays;
    rerun->loops += sums->loops;
    rerun->any_hit_calls += sums->any_hit_calls;
    top_level->loops += sums->loops;
    for (uint32_t i = 0; sums->instances && i < tlas->instance_count; i++) {
        if (tlas->instances[i].blas >= capture->blas_count)
            continue;
        object = rl_capture_object(capture, (RlTarget){true, tlas->instances[i].blas})->current;
        rl_instance_cost_add(&rerun->structures[object], &sums->instances[i]);
        top_level->loops -= sums->instances[i].loops;
    }
}

bool rl_rerun(const RlDispatch *dispatch, const RlTracer *tracer, const uint32_t *tlases,
              RlRejection rule, RlRerun *rerun, RlJob *job, GError **error) {
    const RlCapture *capture = rl_tracer_scene(tracer)->capture;
    size_t structures = (size_t)capture->blas_count + capture->tlas_count;
    size_t parts = (size_t)rl_job_threads(job) * capture->tlas_count;
    *rerun = (RlRerun){.structures = rl_try_new(RlInstanceCost, structures, "costs", error)};
    g_autofree Sums *sums = rerun->structures ? rl_try_new(Sums, parts, "costs", error) : NULL;
    if (!sums)
        return false;
    Running running = {tracer, capture, tlases, rule, sums};
    RlWalk walk = {"Replaying rays on both scenes", run_block, .data = &running};
    bool done = rl_walk_dispatch(dispatch, &walk, job, error);
    for (size_t i = 0; i < parts; i++) {
        add_sums(rerun, capture, (uint32_t)(i % capture->tlas_count), &sums[i]);
        g_free(sums[i].instances);
    }
    return done;
}

void rl_rerun_clear(RlRerun *rerun) {
    g_clear_pointer(&rerun->structures, g_free);
}

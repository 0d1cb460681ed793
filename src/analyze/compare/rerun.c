#include "analyze/compare/rerun.h"

#include "analyze/frame/breakdown.h"
#include "analyze/frame/walk.h"
#include "core/model/objects.h"
#include "core/trace/gaps.h"

bool rl_sparse_costs_init(RlSparseCosts *sparse, size_t size, GError **error) {
    *sparse = (RlSparseCosts){rl_try_new(RlInstanceCost, size, "costs", error)};
    sparse->used.indices = sparse->costs ? rl_try_new(uint32_t, size, "costs", error) : NULL;
    if (!sparse->used.indices)
        rl_sparse_costs_clear(sparse);
    return sparse->costs != NULL;
}

void rl_sparse_costs_clear(RlSparseCosts *sparse) {
    g_free(sparse->costs);
    g_free(sparse->used.indices);
    *sparse = (RlSparseCosts){0};
}

void rl_sparse_costs_add(RlSparseCosts *sparse, uint32_t index, const RlInstanceCost *cost) {
    if (sparse->costs[index].entries == 0)
        sparse->used.indices[sparse->used.count++] = index;
    rl_instance_cost_add(&sparse->costs[index], cost);
}

void rl_sparse_costs_reset(RlSparseCosts *sparse) {
    while (sparse->used.count > 0)
        sparse->costs[sparse->used.indices[--sparse->used.count]] = (RlInstanceCost){0};
}

typedef struct {
    RlRerun sums;
    RlSparseCosts instances; /* Of one batch, so every TLAS can use them. */
    RlSparseCosts structures;
} Worker;

struct RlRerunner {
    const RlTracer *tracer;
    const RlCapture *capture;
    RlJob *job;
    uint32_t most_instances;
    Worker *workers;
    const uint32_t *tlases; /* These two are those of the current run. */
    RlRejection rule;
};

RlRerunner *rl_rerunner_new(const RlTracer *tracer, RlJob *job) {
    RlRerunner *rerunner = g_new(RlRerunner, 1);
    *rerunner = (RlRerunner){tracer, rl_tracer_scene(tracer)->capture, job,
                             .workers = g_new0(Worker, rl_job_threads(job))};
    for (uint32_t i = 0; i < rerunner->capture->tlas_count; i++)
        rerunner->most_instances =
            MAX(rerunner->most_instances, rerunner->capture->tlases[i]->instance_count);
    return rerunner;
}

void rl_rerunner_free(RlRerunner *rerunner) {
    if (!rerunner)
        return;
    for (unsigned i = 0; i < rl_job_threads(rerunner->job); i++) {
        rl_sparse_costs_clear(&rerunner->workers[i].instances);
        rl_sparse_costs_clear(&rerunner->workers[i].structures);
    }
    g_free(rerunner->workers);
    g_free(rerunner);
}

static bool make_room(const RlRerunner *rerunner, Worker *worker, GError **error) {
    size_t structures = (size_t)rerunner->capture->blas_count + rerunner->capture->tlas_count;
    return (worker->instances.costs ||
            rl_sparse_costs_init(&worker->instances, rerunner->most_instances, error)) &&
           (worker->structures.costs ||
            rl_sparse_costs_init(&worker->structures, structures, error));
}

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

static void charge_structures(const RlCapture *capture, Worker *worker, uint32_t tlas,
                              RlInstanceCost top_level) {
    for (uint32_t i = 0; i < worker->instances.used.count; i++) {
        uint32_t instance = worker->instances.used.indices[i];
        RlTarget blas = {true, capture->tlases[tlas]->instances[instance].blas};
        if (blas.index >= capture->blas_count)
            continue;
        const RlInstanceCost *cost = &worker->instances.costs[instance];
        rl_sparse_costs_add(&worker->structures, rl_capture_object(capture, blas)->current, cost);
        top_level.loops -= cost->loops;
    }
    rl_sparse_costs_reset(&worker->instances);
    uint32_t object = rl_capture_object(capture, (RlTarget){.index = tlas})->current;
    rl_sparse_costs_add(&worker->structures, capture->blas_count + object, &top_level);
    worker->sums.settings.tlases |= UINT64_C(1) << object % 64;
}

static void trace_batch(const RlRerunner *rerunner, Worker *worker, Batch *batch, uint32_t tlas) {
    RlTraceOptions options = {decide, batch, .instance_costs = worker->instances.costs,
                              .entered = &worker->instances.used};
    rl_trace_rays(rerunner->tracer, (RlTarget){.index = tlas}, batch->rays, batch->count, &options,
                  batch->results);
    RlInstanceCost top_level = {.entries = batch->count};
    for (uint32_t i = 0; i < batch->count; i++) {
        top_level.loops += batch->results[i].counters.loops;
        worker->sums.any_hit_calls += batch->results[i].counters.any_hit_calls;
        worker->sums.hits += batch->results[i].found;
    }
    worker->sums.rejected |= batch->rejected;
    worker->sums.rays += batch->count;
    worker->sums.loops += top_level.loops;
    charge_structures(rerunner->capture, worker, tlas, top_level);
}

static void add_settings(RlRaySettings *into, const RlRaySettings *from) {
    into->bits_set |= from->bits_set;
    into->bits_clear |= from->bits_clear;
    into->tlases |= from->tlases;
    into->shortest = from->shortest < into->shortest ? from->shortest : into->shortest;
    into->longest = from->longest > into->longest ? from->longest : into->longest;
    into->most_in_a_launch = MAX(into->most_in_a_launch, from->most_in_a_launch);
}

static void note_settings(RlRaySettings *settings, const RlRayBlock *block) {
    for (uint32_t i = 0, start = 0; i < block->ray_count; i++) {
        const RlRay *ray = &block->rays[i].ray;
        uint64_t bits = (uint64_t)ray->flags << 8 | (ray->mask & UINT8_MAX);
        start = block->rays[i].launch == block->rays[start].launch ? start : i;
        add_settings(settings,
                     &(RlRaySettings){bits, ~bits, ray->t_max, ray->t_max, i - start + 1});
    }
}

static bool run_block(const RlRayBlock *block, uint32_t number, unsigned worker_number, void *data,
                      GError **error) {
    const RlRerunner *rerunner = data;
    Worker *worker = &rerunner->workers[worker_number];
    if (!make_room(rerunner, worker, error))
        return false;
    note_settings(&worker->sums.settings, block);
    Batch batch;
    batch.rejected = false;
    for (uint32_t next = 0; next < block->ray_count;) {
        uint32_t named = block->rays[next].tlas;
        uint32_t tlas = rerunner->tlases && named != RL_NONE ? rerunner->tlases[named] : named;
        for (batch.count = 0; next < block->ray_count && batch.count < RL_REPLAY_BATCH &&
                              block->rays[next].tlas == named;
             next++) {
            const RlRayRecord *record = &block->rays[next];
            RlContents contents = rl_tracer_contents(rerunner->tracer, tlas, record->ray.mask);
            worker->sums.unknown_content_rays += contents != RL_CONTENTS_KNOWN;
            if (tlas != RL_NONE && contents != RL_CONTENTS_UNKNOWN)
                add_ray(&batch, record, rerunner->rule);
        }
        if (batch.count > 0)
            trace_batch(rerunner, worker, &batch, tlas);
    }
    return true;
}

static void merge(Worker *into, const Worker *from) {
    into->sums.rejected |= from->sums.rejected;
    into->sums.rays += from->sums.rays;
    into->sums.hits += from->sums.hits;
    into->sums.loops += from->sums.loops;
    into->sums.any_hit_calls += from->sums.any_hit_calls;
    into->sums.unknown_content_rays += from->sums.unknown_content_rays;
    add_settings(&into->sums.settings, &from->sums.settings);
    for (uint32_t i = 0; i < from->structures.used.count; i++) {
        uint32_t position = from->structures.used.indices[i];
        rl_sparse_costs_add(&into->structures, position, &from->structures.costs[position]);
    }
}

bool rl_rerun(RlRerunner *rerunner, const RlDispatch *dispatch, const uint32_t *tlases,
              RlRejection rule, RlRerun *rerun, GError **error) {
    Worker *workers = rerunner->workers;
    unsigned count = rl_job_threads(rerunner->job);
    for (unsigned i = 0; i < count; i++) {
        workers[i].sums = (RlRerun){.settings.shortest = INFINITY};
        rl_sparse_costs_reset(&workers[i].structures);
    }
    rerunner->tlases = tlases;
    rerunner->rule = rule;
    RlWalk walk = {"Replaying rays on both scenes", run_block, .data = rerunner};
    if (!make_room(rerunner, workers, error) ||
        !rl_walk_dispatch(dispatch, &walk, rerunner->job, error))
        return false;
    for (unsigned i = 1; i < count; i++)
        merge(workers, &workers[i]);
    *rerun = workers->sums;
    rerun->structures = &workers->structures;
    return true;
}

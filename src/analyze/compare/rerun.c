#include "analyze/compare/rerun.h"

#include "core/model/objects.h"
#include "core/trace/gaps.h"

typedef struct {
    RlRerunner *rerunner;
    const uint32_t *tlases;
    RlRerun *sums; /* One for each worker. */
} Run;

RlRerunner rl_rerunner(const RlTracer *tracer, RlJob *job) {
    const RlCapture *capture = rl_tracer_scene(tracer)->capture;
    size_t structures = (size_t)capture->blas_count + capture->tlas_count;
    return (RlRerunner){tracer, job, {rl_tracer_instance_count(tracer)}, {structures}};
}

void rl_rerunner_clear(RlRerunner *rerunner) {
    rl_cost_tally_clear(&rerunner->instances);
    rl_cost_tally_clear(&rerunner->structures);
}

static uint32_t position_of_tlas(const RlCapture *capture, uint32_t tlas) {
    return capture->blas_count + rl_capture_object(capture, (RlTarget){.index = tlas})->current;
}

/* Moves the loops inside each instance from its TLAS to its BLAS. */
static void charge_blases(const RlRerunner *rerunner, const RlSparseCosts *instances,
                          RlSparseCosts *structures) {
    const RlCapture *capture = rl_tracer_scene(rerunner->tracer)->capture;
    for (uint32_t i = 0; i < instances->used.count; i++) {
        uint32_t number = instances->used.indices[i];
        uint32_t tlas = rl_tracer_instance_tlas(rerunner->tracer, number);
        uint32_t slot = number - rl_tracer_first_instance(rerunner->tracer, tlas);
        RlTarget blas = {true, capture->tlases[tlas]->instances[slot].blas};
        if (blas.index >= capture->blas_count)
            continue;
        const RlInstanceCost *cost = &instances->costs[number];
        rl_sparse_costs_add(structures, rl_capture_object(capture, blas)->current, cost);
        structures->costs[position_of_tlas(capture, tlas)].loops -= cost->loops;
    }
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

static void note_candidate(const RlRayRecord *ray, const RlHit *hit, bool accepted, void *data) {
    atomic_bool *rejected = data;
    if (!accepted && !atomic_load(rejected))
        atomic_store(rejected, true);
}

static bool add_block(const RlVisit *visit, void *data, GError **error) {
    const Run *run = data;
    RlRerunner *rerunner = run->rerunner;
    const RlCapture *capture = rl_tracer_scene(rerunner->tracer)->capture;
    RlRerun sums = run->sums[visit->worker];
    RlSparseCosts *structures = rl_cost_tally_part(&rerunner->structures, visit->worker, error);
    note_settings(&sums.settings, visit->block);
    for (uint32_t i = 0; structures && i < visit->block->ray_count; i++) {
        const RlRayRecord *ray = &visit->block->rays[i];
        const RlTraceResult *result = &visit->results[i];
        uint32_t tlas = rl_replay_tlas(ray, run->tlases);
        RlContents contents = rl_tracer_contents(rerunner->tracer, tlas, ray->ray.mask);
        sums.unknown_content_rays += contents != RL_CONTENTS_KNOWN;
        if (tlas == RL_NONE || contents == RL_CONTENTS_UNKNOWN)
            continue;
        sums.rays++;
        sums.hits += result->found;
        sums.loops += result->counters.loops;
        sums.any_hit_calls += result->counters.any_hit_calls;
        uint32_t position = position_of_tlas(capture, tlas);
        sums.settings.tlases |= UINT64_C(1) << (position - capture->blas_count) % 64;
        rl_sparse_costs_add(structures, position,
                            &(RlInstanceCost){result->counters.loops, .entries = 1});
    }
    run->sums[visit->worker] = sums;
    return structures != NULL;
}

void rl_rerun_add(RlRerun *into, const RlRerun *from) {
    into->rays += from->rays;
    into->hits += from->hits;
    into->loops += from->loops;
    into->any_hit_calls += from->any_hit_calls;
    into->unknown_content_rays += from->unknown_content_rays;
    add_settings(&into->settings, &from->settings);
}

bool rl_rerun(RlRerunner *rerunner, const RlDispatch *dispatch, const uint32_t *tlases,
              RlRejection rule, RlRerun *rerun, GError **error) {
    unsigned workers = rl_job_threads(rerunner->job);
    g_autofree RlRerun *sums = g_new(RlRerun, workers);
    for (unsigned i = 0; i < workers; i++) {
        sums[i] = (RlRerun){.settings.shortest = INFINITY};
        rl_sparse_costs_reset(&rerunner->instances.workers[i]);
        rl_sparse_costs_reset(&rerunner->structures.workers[i]);
    }
    atomic_bool rejected = false;
    RlPass pass = {dispatch,
                   rerunner->tracer,
                   {{add_block, &(Run){rerunner, tlases, sums}}},
                   .options = {rule, tlases, note_candidate, &rejected},
                   .costs = &rerunner->instances};
    if (!rl_pass_run(&pass, "Replaying rays on both scenes", rerunner->job, error))
        return false;
    RlSparseCosts *instances = rl_cost_tally_merge(&rerunner->instances, error);
    RlSparseCosts *structures =
        instances ? rl_cost_tally_merge(&rerunner->structures, error) : NULL;
    if (!structures)
        return false;
    charge_blases(rerunner, instances, structures);
    *rerun = sums[0];
    for (unsigned i = 1; i < workers; i++)
        rl_rerun_add(rerun, &sums[i]);
    rerun->rejected = rejected;
    rerun->structures = structures;
    return true;
}

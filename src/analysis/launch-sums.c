#include "analysis/launch-sums.h"

#include "analysis/walk.h"
#include "trace/replay.h"

typedef struct {
    const RlTracer *tracer;
    RlLaunchMap *map;
    bool replay;
    RlDispatchTotals *worker_sums;
} Summing;

RlLaunchMap *rl_launch_map_ref(RlLaunchMap *map) {
    rl_ref_acquire(&map->references);
    return map;
}

void rl_launch_map_unref(RlLaunchMap *map) {
    if (!map || !rl_ref_release(&map->references))
        return;
    for (int metric = 0; metric < RL_METRIC_COUNT; metric++)
        g_free(map->values[metric]);
    g_free(map->first_rays);
    g_free(map);
}

size_t rl_launch_map_bytes(uint32_t launches) {
    return launches * (RL_METRIC_COUNT * sizeof(uint32_t) + sizeof(RlFirstRay));
}

static RlFirstRay first_ray_of(const RlRayRecord *ray, const RlTraceResult *replayed) {
    RlFirstRay first = {.distance = NAN, .instance = RL_NONE};
    if (ray->result == RL_RESULT_HIT) {
        first.distance = ray->t;
        first.instance = ray->instance;
    } else if (ray->result != RL_RESULT_MISS && replayed && replayed->found) {
        first.distance = replayed->hit.t;
        first.instance = replayed->hit.instance;
    }
    const float *d = ray->ray.direction;
    double length = sqrt((double)d[0] * d[0] + (double)d[1] * d[1] + (double)d[2] * d[2]);
    for (int axis = 0; isfinite(length) && length > 0 && axis < 3; axis++)
        first.direction[axis] = (int8_t)(d[axis] / length * 127);
    return first;
}

static void add_to_launch(RlLaunchMap *map, const RlRayRecord *ray, const RlTraceResult *replayed,
                          const uint32_t amounts[RL_METRIC_COUNT]) {
    if (map->values[RL_METRIC_RAYS][ray->launch] == 0)
        map->first_rays[ray->launch] = first_ray_of(ray, replayed);
    for (int metric = 0; metric < RL_METRIC_COUNT; metric++) {
        uint32_t *sum = amounts[metric] ? &map->values[metric][ray->launch] : NULL;
        if (sum && __builtin_add_overflow(*sum, amounts[metric], sum))
            *sum = UINT32_MAX;
    }
}

static void note_tlas(RlDispatchTotals *totals, uint32_t tlas) {
    for (uint32_t i = 0; i < totals->tlas_count && tlas != RL_NONE; i++) {
        uint32_t listed = totals->tlases[i];
        totals->tlases[i] = MIN(listed, tlas);
        tlas = listed == tlas ? RL_NONE : MAX(listed, tlas);
    }
    if (tlas != RL_NONE && totals->tlas_count < G_N_ELEMENTS(totals->tlases))
        totals->tlases[totals->tlas_count++] = tlas;
}

static void add_ray(RlLaunchMap *map, RlDispatchTotals *totals, const RlRayRecord *ray,
                    const RlTraceResult *replayed) {
    uint32_t amounts[RL_METRIC_COUNT] = {[RL_METRIC_RAYS] = 1};
    if (replayed) {
        amounts[RL_METRIC_LOOPS] = replayed->counters.loops;
        amounts[RL_METRIC_INSTANCES] = replayed->counters.instances;
        amounts[RL_METRIC_ANY_HITS] = replayed->counters.any_hit_calls;
        totals->replayed_any_hit_calls += replayed->counters.any_hit_calls;
        totals->untraced_rays += ray->tlas == RL_NONE;
        if (ray->tlas != RL_NONE && ray->result != RL_RESULT_UNKNOWN) {
            totals->compared_rays++;
            amounts[RL_METRIC_DISAGREEMENTS] = !rl_replay_agrees(ray, replayed);
        }
    } else if (ray->has & RL_HAS_COUNTERS) {
        amounts[RL_METRIC_LOOPS] = ray->loop_count;
        amounts[RL_METRIC_INSTANCES] = ray->instance_intersections;
    } else {
        totals->untraced_rays += ray->tlas == RL_NONE;
    }
    if (ray->has & RL_HAS_SHADER_CALLS)
        amounts[RL_METRIC_ANY_HITS] = ray->any_hit_calls;
    else
        totals->rays_without_shader_calls++;

    note_tlas(totals, ray->tlas);
    totals->rays++;
    totals->loops += amounts[RL_METRIC_LOOPS];
    totals->instances += amounts[RL_METRIC_INSTANCES];
    totals->any_hit_calls += amounts[RL_METRIC_ANY_HITS];
    totals->disagreements += amounts[RL_METRIC_DISAGREEMENTS];
    /* A valid ray always takes up the root, so only a replay of no loops needs the check. */
    if (!replayed || replayed->counters.loops == 0)
        totals->invalid_rays += rl_ray_problem(&ray->ray) != NULL;
    if (map->first_rays)
        add_to_launch(map, ray, replayed, amounts);
}

static void merge(RlDispatchTotals *into, const RlDispatchTotals *from) {
    into->rays += from->rays;
    into->loops += from->loops;
    into->instances += from->instances;
    into->any_hit_calls += from->any_hit_calls;
    into->invalid_rays += from->invalid_rays;
    into->untraced_rays += from->untraced_rays;
    into->compared_rays += from->compared_rays;
    into->disagreements += from->disagreements;
    for (uint32_t i = 0; i < from->tlas_count; i++)
        note_tlas(into, from->tlases[i]);
    into->replayed_any_hit_calls += from->replayed_any_hit_calls;
    into->rays_without_shader_calls += from->rays_without_shader_calls;
}

static bool sum_block(RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                      GError **error) {
    Summing *summing = data;
    RlDispatchTotals sums = {0};
    RlTraceResult results[RL_REPLAY_BATCH];
    for (uint32_t first = 0; first < block->ray_count; first += RL_REPLAY_BATCH) {
        uint32_t count = MIN(block->ray_count - first, RL_REPLAY_BATCH);
        if (summing->replay)
            rl_replay_rays(summing->tracer, block->rays + first, count, NULL, results);
        for (uint32_t i = 0; i < count; i++)
            add_ray(summing->map, &sums, &block->rays[first + i],
                    summing->replay ? &results[i] : NULL);
    }
    merge(&summing->worker_sums[worker], &sums);
    return true;
}

static bool allocate_arrays(RlLaunchMap *map, GError **error) {
    for (int metric = 0; metric < RL_METRIC_COUNT; metric++) {
        map->values[metric] = rl_try_new(uint32_t, map->launches, "a heat map", error);
        if (!map->values[metric])
            return false;
    }
    map->first_rays = rl_try_new(RlFirstRay, map->launches, "a heat map", error);
    for (uint32_t i = 0; map->first_rays && i < map->launches; i++)
        map->first_rays[i] = (RlFirstRay){.distance = NAN, .instance = RL_NONE};
    return map->first_rays != NULL;
}

static RlDispatchTotals with_sources(RlDispatchTotals totals, const RlDispatch *dispatch,
                                     bool replay) {
    totals.replayed = replay;
    totals.rays_source = dispatch->simulated ? RL_MODELLED : RL_MEASURED;
    if (!replay)
        totals.counters_source = dispatch->counters_are_modelled ? RL_MODELLED : RL_MEASURED;
    else if (totals.rays == 0 || totals.untraced_rays < totals.rays)
        totals.counters_source = RL_MODELLED;
    if (totals.rays_without_shader_calls == 0)
        totals.any_hits_source = totals.rays_source;
    else if (replay)
        totals.any_hits_source = totals.counters_source;
    return totals;
}

RlLaunchMap *rl_launch_map_compute(const RlAnalysis *analysis, uint32_t dispatch_index, bool replay,
                                   bool per_launch, RlJob *job, GError **error) {
    const RlDispatch *dispatch = &rl_analysis_capture(analysis)->dispatches[dispatch_index];
    const RlCensus *census = rl_dispatch_census(dispatch, job, error);
    if (!census)
        return NULL;
    g_autoptr(RlLaunchMap) map = rl_try_new(RlLaunchMap, 1, "a heat map", error);
    if (!map)
        return NULL;
    map->dispatch = dispatch_index;
    map->launches = rl_dispatch_launches(dispatch);
    if (!census->rays_known)
        return g_steal_pointer(&map);
    if (per_launch && !allocate_arrays(map, error))
        return NULL;

    g_autofree RlDispatchTotals *worker_sums = g_new0(RlDispatchTotals, rl_job_threads(job));
    Summing summing = {rl_analysis_tracer(analysis), map, replay, worker_sums};
    RlWalk walk = {replay ? "Replaying rays" : "Reading rays", sum_block, .data = &summing};
    if (!rl_walk_dispatch(dispatch, &walk, job, error))
        return NULL;
    for (unsigned i = 1; i < rl_job_threads(job); i++)
        merge(&worker_sums[0], &worker_sums[i]);
    map->totals = with_sources(worker_sums[0], dispatch, replay);
    map->totals.lost_launches = walk.lost_launches;

    for (unsigned metric = 0; metric < RL_METRIC_COUNT; metric++)
        if (rl_launch_map_source(map, (RlMetric)metric) == RL_UNKNOWN)
            g_clear_pointer(&map->values[metric], g_free);
    return g_steal_pointer(&map);
}

#include "analyze/frame/analysis-private.h"
#include "analyze/frame/launch-sums.h"
#include "base/lock.h"

/* Room for two 3840x2160 maps, which is what comparing measured with replayed counts takes. */
static const size_t MAP_BUDGET = (size_t)520 << 20;
/* A map this small is kept from a pass that was only asked for totals. */
static const size_t CHEAP_MAP = (size_t)72 << 20;

const char *rl_metric_title(RlMetric metric) {
    static const char *const titles[RL_METRIC_COUNT] = {
        "Ray count", "Loop count", "Instance intersections", "Any-hit calls", "Disagreements"};
    return titles[metric];
}

RlProvenance rl_launch_map_source(const RlLaunchMap *map, RlMetric metric) {
    switch (metric) {
    case RL_METRIC_RAYS:
        return map->totals.rays_source;
    case RL_METRIC_ANY_HITS:
        return map->totals.any_hits_source;
    case RL_METRIC_DISAGREEMENTS:
        return map->totals.replayed ? map->totals.counters_source : RL_UNKNOWN;
    default:
        return map->totals.counters_source;
    }
}

static bool needs_replay(const RlAnalysis *analysis, const RlRayTotals *ray_totals,
                         RlCounterChoice choice) {
    return choice == RL_COUNTERS_REPLAYED || !ray_totals->has_counters ||
           (choice == RL_COUNTERS_BEST && rl_analysis_scene(analysis)->hardware);
}

static RlCountedDispatch *slot_of(const RlAnalysis *analysis, uint32_t dispatch, bool replay) {
    return &analysis->counted[(size_t)dispatch * 2 + replay];
}

static void evict_old_maps(RlAnalysis *analysis) {
    while (analysis->map_bytes > MAP_BUDGET && analysis->recent.length > 1) {
        RlCountedDispatch *oldest = g_queue_pop_tail_link(&analysis->recent)->data;
        analysis->map_bytes -= rl_launch_map_bytes(oldest->map->launches);
        g_clear_pointer(&oldest->map, rl_launch_map_unref);
    }
}

static void remember(RlAnalysis *analysis, RlCountedDispatch *slot, RlLaunchMap *map) {
    RL_LOCKED(&analysis->lock);
    /* Readers may still hold the list of an earlier pass, which is the same. */
    if (!slot->has_totals) {
        slot->tlases = g_steal_pointer(&map->own_tlases);
        slot->totals = map->totals;
        slot->has_totals = true;
    }
    map->totals.tlas_count = slot->totals.tlas_count;
    map->totals.tlases = slot->tlases;
    if (!map->first_rays)
        return;
    slot->map = rl_launch_map_ref(map);
    slot->recent.data = slot;
    g_queue_push_head_link(&analysis->recent, &slot->recent);
    analysis->map_bytes += rl_launch_map_bytes(map->launches);
    evict_old_maps(analysis);
}

static RlLaunchMap *recall(RlAnalysis *analysis, RlCountedDispatch *slot, bool per_launch) {
    RL_LOCKED(&analysis->lock);
    if (slot->map) {
        g_queue_unlink(&analysis->recent, &slot->recent);
        g_queue_push_head_link(&analysis->recent, &slot->recent);
        return rl_launch_map_ref(slot->map);
    }
    if (per_launch || !slot->has_totals)
        return NULL;
    RlLaunchMap *totals_only = g_new0(RlLaunchMap, 1);
    totals_only->totals = slot->totals;
    return totals_only;
}

static RlLaunchMap *count(RlAnalysis *analysis, uint32_t index, RlCounterChoice choice,
                          bool per_launch, RlJob *job, GError **error) {
    const RlDispatch *dispatch = &analysis->capture->dispatches[index];
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, job, error);
    if (!ray_totals)
        return NULL;
    bool replay = needs_replay(analysis, ray_totals, choice);
    RlCountedDispatch *slot = slot_of(analysis, index, replay);
    if (!rl_job_lock(job, &slot->computing, error))
        return NULL;
    RlLaunchMap *map = recall(analysis, slot, per_launch);
    if (!map) {
        /* A dispatch with few rays for its size must not cost memory that nobody asked for. */
        uint32_t launches = rl_dispatch_launches(dispatch);
        bool cheap = rl_launch_map_bytes(launches) <= CHEAP_MAP && ray_totals->rays >= launches / 8;
        map = rl_launch_map_compute(analysis, index, replay, per_launch || cheap, job, error);
        if (map)
            remember(analysis, slot, map);
    }
    pthread_mutex_unlock(&slot->computing);
    return map;
}

RlLaunchMap *rl_launch_map_get(RlAnalysis *analysis, uint32_t dispatch, RlCounterChoice choice,
                               RlJob *job, GError **error) {
    return count(analysis, dispatch, choice, true, job, error);
}

bool rl_dispatch_totals(RlAnalysis *analysis, uint32_t dispatch, RlCounterChoice choice,
                        RlDispatchTotals *totals, RlJob *job, GError **error) {
    g_autoptr(RlLaunchMap) map = count(analysis, dispatch, choice, false, job, error);
    if (map)
        *totals = map->totals;
    return map != NULL;
}

bool rl_dispatch_peek_totals(RlAnalysis *analysis, uint32_t dispatch, RlCounterChoice choice,
                             RlDispatchTotals *totals) {
    const RlRayTotals *ray_totals =
        rl_dispatch_peek_ray_totals(&analysis->capture->dispatches[dispatch]);
    if (!ray_totals)
        return false;
    RL_LOCKED(&analysis->lock);
    const RlCountedDispatch *slot =
        slot_of(analysis, dispatch, needs_replay(analysis, ray_totals, choice));
    if (slot->has_totals)
        *totals = slot->totals;
    return slot->has_totals;
}

#include "analyze/frame/breakdown.h"

#include "analyze/frame/walk.h"
#include "core/trace/replay.h"

typedef struct {
    const RlTracer *tracer;
    const RlCapture *capture;
    const RlRegion *region;
    RlBreakdown **parts; /* For each worker, once it has had a block. */
} Attribution;

RlBreakdown *rl_breakdown_new_empty(const RlCapture *capture, GError **error) {
    RlInstanceCost **instances = rl_try_new(RlInstanceCost *, capture->tlas_count, "costs", error);
    if (!instances)
        return NULL;
    RlBreakdown *breakdown = g_new(RlBreakdown, 1);
    *breakdown = (RlBreakdown){.tlas_count = capture->tlas_count, .instances = instances};
    return breakdown;
}

void rl_breakdown_free(RlBreakdown *breakdown) {
    if (!breakdown)
        return;
    for (uint32_t i = 0; i < breakdown->tlas_count; i++)
        g_free(breakdown->instances[i]);
    g_free(breakdown->instances);
    g_free(breakdown->blases);
    g_free(breakdown);
}

void rl_instance_cost_add(RlInstanceCost *into, const RlInstanceCost *from) {
    into->loops += from->loops;
    into->entries += from->entries;
    into->any_hit_calls += from->any_hit_calls;
    into->any_hit_rejections += from->any_hit_rejections;
}

static bool block_is_wanted(uint32_t number, void *data) {
    const RlRegion *region = ((const Attribution *)data)->region;
    for (uint32_t i = 0; i < RL_BLOCK_LAUNCHES; i++)
        if (rl_region_contains(region, number * RL_BLOCK_LAUNCHES + i))
            return true;
    return false;
}

static bool make_room(RlBreakdown *part, const RlCapture *capture, uint32_t tlas, GError **error) {
    if (tlas == RL_NONE || part->instances[tlas])
        return true;
    part->instances[tlas] =
        rl_try_new(RlInstanceCost, capture->tlases[tlas]->instance_count, "instance costs", error);
    return part->instances[tlas] != NULL;
}

static bool attribute_block(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                            GError **error) {
    const Attribution *attribution = data;
    if (!attribution->parts[worker])
        attribution->parts[worker] = rl_breakdown_new_empty(attribution->capture, error);
    RlBreakdown *part = attribution->parts[worker];
    if (!part)
        return false;
    RlReplayOptions options = {.instance_costs = part->instances};
    RlTraceResult results[RL_REPLAY_BATCH];
    for (uint32_t first = 0; first < block->ray_count;) {
        const RlRayRecord *rays = block->rays + first;
        uint32_t run = 0, limit = MIN(block->ray_count - first, RL_REPLAY_BATCH);
        for (; run < limit && rl_region_contains(attribution->region, rays[run].launch); run++)
            if (!make_room(part, attribution->capture, rays[run].tlas, error))
                return false;
        if (run > 0)
            rl_replay_rays(attribution->tracer, rays, run, &options, results);
        part->rays += run;
        for (uint32_t i = 0; i < run; i++)
            part->loops += results[i].counters.loops;
        first += MAX(run, 1);
    }
    return true;
}

static void merge_part(RlBreakdown *into, RlBreakdown *part, const RlCapture *capture) {
    into->rays += part->rays;
    into->loops += part->loops;
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        if (!into->instances[t])
            into->instances[t] = g_steal_pointer(&part->instances[t]);
        for (uint32_t i = 0; part->instances[t] && i < capture->tlases[t]->instance_count; i++)
            rl_instance_cost_add(&into->instances[t][i], &part->instances[t][i]);
    }
}

static void sum_by_blas(RlBreakdown *breakdown, const RlCapture *capture) {
    breakdown->top_level_loops = breakdown->loops;
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlTlas *tlas = capture->tlases[t];
        for (uint32_t i = 0; breakdown->instances[t] && i < tlas->instance_count; i++) {
            if (tlas->instances[i].blas == RL_NONE)
                continue;
            const RlInstanceCost *cost = &breakdown->instances[t][i];
            rl_instance_cost_add(&breakdown->blases[tlas->instances[i].blas], cost);
            breakdown->top_level_loops -= cost->loops;
        }
    }
}

static RlBreakdown *break_down(RlAnalysis *analysis, uint32_t first, uint32_t end,
                               const RlRegion *region, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    g_autoptr(RlBreakdown) breakdown = rl_breakdown_new_empty(capture, error);
    if (breakdown)
        breakdown->blases = rl_try_new(RlInstanceCost, capture->blas_count, "BLAS costs", error);
    if (!breakdown || !breakdown->blases)
        return NULL;
    unsigned workers = rl_job_threads(job);
    g_autofree RlBreakdown **parts = g_new0(RlBreakdown *, workers);

    Attribution attribution = {rl_analysis_tracer(analysis), capture, region, parts};
    RlWalk walk = {"Attributing loops", attribute_block, block_is_wanted, &attribution};
    bool done = true;
    for (uint32_t i = first; done && i < end; i++)
        done = rl_walk_dispatch(&capture->dispatches[i], &walk, job, error);
    for (unsigned i = 0; i < workers; i++) {
        if (parts[i])
            merge_part(breakdown, parts[i], capture);
        rl_breakdown_free(parts[i]);
    }
    sum_by_blas(breakdown, capture);
    return done ? g_steal_pointer(&breakdown) : NULL;
}

RlBreakdown *rl_breakdown_new(RlAnalysis *analysis, uint32_t dispatch, const RlRegion *region,
                              RlJob *job, GError **error) {
    return break_down(analysis, dispatch, dispatch + 1, region, job, error);
}

RlBreakdown *rl_breakdown_of_capture(RlAnalysis *analysis, RlJob *job, GError **error) {
    return break_down(analysis, 0, rl_analysis_capture(analysis)->dispatch_count, NULL, job, error);
}

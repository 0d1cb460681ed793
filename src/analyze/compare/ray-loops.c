#include "analyze/compare/ray-loops.h"

#include "analyze/frame/walk.h"
#include "base/vector.h"
#include "capture/writer/order.h"
#include "core/trace/replay.h"

enum { BINS = 4096 };

/* One worker's rays: a count for each usual number of loops, and the rare others one by one. */
typedef struct {
    uint64_t bins[BINS];
    RlVector beyond;
} Histogram;

typedef struct {
    const RlTracer *tracer; /* NULL takes the recorded counts. */
    Histogram *histograms;
} Counting;

static bool count_block(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                        GError **error) {
    const Counting *counting = data;
    Histogram *histogram = &counting->histograms[worker];
    RlTraceResult results[RL_REPLAY_BATCH];
    for (uint32_t first = 0; first < block->ray_count; first += RL_REPLAY_BATCH) {
        const RlRayRecord *rays = block->rays + first;
        uint32_t count = MIN(block->ray_count - first, RL_REPLAY_BATCH);
        if (counting->tracer)
            rl_replay_rays(counting->tracer, rays, count, NULL, results);
        for (uint32_t i = 0; i < count; i++) {
            if (counting->tracer ? !rl_replay_can_count(counting->tracer, &rays[i])
                                 : !(rays[i].has & RL_HAS_COUNTERS))
                continue;
            uint32_t loops = counting->tracer ? results[i].counters.loops : rays[i].loop_count;
            if (loops < BINS)
                histogram->bins[loops]++;
            else if (!rl_vector_append(&histogram->beyond, &loops, 1, error))
                return false;
        }
    }
    return true;
}

static uint32_t percentile_99(Histogram *histogram) {
    uint64_t rays = histogram->beyond.count;
    for (uint32_t loops = 0; loops < BINS; loops++)
        rays += histogram->bins[loops];
    uint64_t rank = (rays * 99 + 99) / 100;
    for (uint32_t loops = 0; loops < BINS; rank -= histogram->bins[loops++])
        if (rank <= histogram->bins[loops])
            return loops;
    uint32_t *beyond = histogram->beyond.items;
    qsort(beyond, histogram->beyond.count, sizeof *beyond, rl_order_u32);
    return beyond[rank - 1];
}

bool rl_ray_loops_percentile_99(RlAnalysis *analysis, uint32_t dispatch, bool replay,
                                uint32_t *loops, RlJob *job, GError **error) {
    unsigned workers = rl_job_threads(job);
    g_autofree Histogram *all = g_new0(Histogram, workers);
    for (unsigned i = 0; i < workers; i++)
        all[i].beyond = RL_VECTOR(uint32_t, "loop counts");
    Counting counting = {replay ? rl_analysis_tracer(analysis) : NULL, all};
    RlWalk walk = {"Ranking rays", count_block, .data = &counting};
    bool done =
        rl_walk_dispatch(&rl_analysis_capture(analysis)->dispatches[dispatch], &walk, job, error);
    for (unsigned i = 1; i < workers; i++) {
        for (size_t bin = 0; bin < BINS; bin++)
            all->bins[bin] += all[i].bins[bin];
        done =
            done && rl_vector_append(&all->beyond, all[i].beyond.items, all[i].beyond.count, error);
        rl_vector_clear(&all[i].beyond);
    }
    *loops = percentile_99(all);
    rl_vector_clear(&all->beyond);
    return done;
}

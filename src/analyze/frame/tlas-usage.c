#include "analyze/frame/tlas-usage.h"

#include "capture/writer/order.h"
#include "core/model/objects.h"

typedef struct {
    const RlTlasUsage *usage;
    const RlCapture *capture;
} Ranking;

enum { CRITERIA = 6 };

/* Greater comes first. Of a program's two equal TLASes, the one built in the frame is in use. */
static void get_criteria(const Ranking *ranking, uint32_t index, uint64_t criteria[CRITERIA]) {
    const RlTlas *tlas = ranking->capture->tlases[index];
    const RlTlasUse *use = &ranking->usage->tlases[index];
    criteria[0] = use->loops;
    criteria[1] = use->rays;
    criteria[2] = rl_capture_is_live(ranking->capture, (RlTarget){.index = index});
    criteria[3] = tlas->tally.triangles;
    criteria[4] = tlas->tally.procedural_primitives;
    criteria[5] = tlas->base.build.in_frame;
}

static int by_rank(const void *left, const void *right, void *ranking) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint64_t of_a[CRITERIA], of_b[CRITERIA];
    get_criteria(ranking, a, of_a);
    get_criteria(ranking, b, of_b);
    for (size_t i = 0; i < CRITERIA; i++)
        if (of_a[i] != of_b[i])
            return RL_ORDER(of_b[i], of_a[i]);
    return RL_ORDER(a, b);
}

uint32_t *rl_tlas_usage_order(const RlTlasUsage *usage, const RlCapture *capture, GError **error) {
    uint32_t *order = rl_try_new(uint32_t, capture->tlas_count, "TLASes", error);
    if (!order)
        return NULL;
    for (uint32_t i = 0; i < capture->tlas_count; i++)
        order[i] = i;
    qsort_r(order, capture->tlas_count, sizeof *order, by_rank, &(Ranking){usage, capture});
    return order;
}

static void add_dispatch(RlTlasUsage *usage, const RlDispatch *dispatch,
                         const RlDispatchTotals *totals) {
    const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(dispatch);
    usage->traced |= totals->tlas_count > 0;
    usage->exhaustive &= ray_totals->rays_known && !ray_totals->incomplete && !ray_totals->damage &&
                         !totals->untraced_rays && !totals->lost_launches;
    for (const RlTlasUse *use = totals->tlases; use && use < totals->tlases + totals->tlas_count;
         use++) {
        usage->tlases[use->tlas].rays += use->rays;
        usage->tlases[use->tlas].loops += use->loops;
    }
}

RlTlasUsage *rl_tlas_usage_peek(const RlCapture *capture, RlAnalysis *analysis, GError **error) {
    RlTlasUsage *usage = (RlTlasUsage *)rl_try_new(
        char, sizeof(RlTlasUsage) + capture->tlas_count * sizeof(RlTlasUse), "TLASes", error);
    if (!usage)
        return NULL;
    usage->complete = usage->exhaustive = true;
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        RlDispatchTotals totals;
        if (analysis && rl_dispatch_peek_totals(analysis, i, RL_COUNTERS_BEST, &totals))
            add_dispatch(usage, &capture->dispatches[i], &totals);
        else
            usage->complete = usage->exhaustive = false;
    }
    usage->main = RL_NONE;
    for (uint32_t i = 0; i < capture->tlas_count; i++) {
        usage->tlases[i].tlas = i;
        if (i == 0 || by_rank(&i, &usage->main, &(Ranking){usage, capture}) < 0)
            usage->main = i;
    }
    return usage;
}

static void *compute_usage(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    for (uint32_t i = 0; i < capture->dispatch_count; i++) {
        RlDispatchTotals totals;
        if (!rl_dispatch_totals(analysis, i, RL_COUNTERS_BEST, &totals, job, error))
            return NULL;
    }
    return rl_tlas_usage_peek(capture, analysis, error);
}

const RlTlasUsage *rl_tlas_usage(RlAnalysis *analysis, RlJob *job, GError **error) {
    static const RlQuestion question = {compute_usage, g_free};
    return rl_analysis_ask(analysis, &question, job, error);
}

bool rl_main_tlas(RlAnalysis *analysis, uint32_t *tlas, RlJob *job, GError **error) {
    uint32_t count = rl_analysis_capture(analysis)->tlas_count;
    if (count <= 1) {
        *tlas = count ? 0 : RL_NONE;
        return true;
    }
    const RlTlasUsage *usage = rl_tlas_usage(analysis, job, error);
    if (usage)
        *tlas = usage->main;
    return usage != NULL;
}

#include "analyze/frame/instance-counts.h"

#include "analyze/frame/tlas-usage.h"
#include "core/model/objects.h"

static void *count_instances(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    const RlTlasUsage *usage = NULL;
    if (capture->tlas_count > 1 && !(usage = rl_tlas_usage(analysis, job, error)))
        return NULL;
    size_t size = capture->blas_count * sizeof(uint64_t[2]) + capture->tlas_count * sizeof(bool);
    RlInstanceCounts *all = rl_try_alloc(1, sizeof *all + size, "BLASes", error);
    if (!all)
        return NULL;
    uint64_t *counts = all->instances, *others = counts + capture->blas_count;
    bool *in_use = all->in_use = (bool *)(others + capture->blas_count);
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        uint32_t current = rl_capture_object(capture, (RlTarget){.index = t})->current;
        in_use[current] |= rl_capture_is_live(capture, (RlTarget){.index = current}) &&
                           !(usage && usage->exhaustive && rl_tlas_is_untraced(usage, t));
    }
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            const RlInstance *instance = &capture->tlases[t]->instances[i];
            if (rl_instance_in_tree(instance) && instance->blas != RL_NONE)
                (in_use[t] ? counts : others)[instance->blas]++;
        }
    for (uint32_t i = 0; i < capture->blas_count; i++)
        counts[i] = counts[i] ? counts[i] : others[i];
    return all;
}

const RlInstanceCounts *rl_instance_counts(RlAnalysis *analysis, RlJob *job, GError **error) {
    static const RlQuestion question = {count_instances, g_free};
    return rl_analysis_ask(analysis, &question, job, error);
}

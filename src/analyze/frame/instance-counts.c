#include "analyze/frame/instance-counts.h"

#include "analyze/frame/tlas-usage.h"
#include "core/model/objects.h"

static void counts_free(void *data) {
    RlInstanceCounts *counts = data;
    g_free(counts->in_use);
    g_free(counts->instances);
    g_free(counts);
}

static void *count_instances(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    const RlTlasUsage *usage = NULL;
    if (capture->tlas_count > 1 && !(usage = rl_tlas_usage(analysis, job, error)))
        return NULL;
    g_autofree bool *in_use = rl_try_new(bool, capture->tlas_count, "TLASes", error);
    g_autofree uint64_t *counts =
        in_use ? rl_try_new(uint64_t, capture->blas_count * (size_t)2, "BLASes", error) : NULL;
    if (!counts)
        return NULL;
    uint64_t *others = counts + capture->blas_count;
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
    return g_memdup2(&(RlInstanceCounts){g_steal_pointer(&in_use), g_steal_pointer(&counts)},
                     sizeof(RlInstanceCounts));
}

const RlInstanceCounts *rl_instance_counts(RlAnalysis *analysis, RlJob *job, GError **error) {
    static const RlQuestion question = {count_instances, counts_free};
    return rl_analysis_ask(analysis, &question, job, error);
}

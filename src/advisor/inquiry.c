#include "advisor/inquiry.h"

enum { LONG_LIFE_FRAMES = 30 };

bool rl_is_rebuilt_every_frame(const RlBuildInfo *build) {
    return build->full_builds > 1 && (uint64_t)build->full_builds * 2 >= build->frames;
}

bool rl_is_long_lived(const RlBuildInfo *build) {
    return build->frames >= LONG_LIFE_FRAMES;
}

static void note_history(const RlCapture *capture, uint32_t index, RlBlasUse *uses) {
    const RlBlas *blas = capture->blases[index];
    const RlBuildInfo *build = &blas->base.build;
    RlBlasUse *use = &uses[index];
    use->traceable = blas->geometries && !blas->empty && rl_structure_contents_known(&blas->base);
    /* Characters that stand in their bind pose look like duplicates until they move. */
    use->updated |= build->is_update || build->updates > 0 ||
                    (build->flags & RL_BUILD_ALLOW_UPDATE && !rl_is_long_lived(build));
    use->rebuilt |= build->full_builds > 1;
    if (!build->has_predecessor || build->predecessor >= capture->blas_count)
        return;
    RlBlasUse *earlier = &uses[build->predecessor];
    earlier->successor = index;
    earlier->updated |= build->is_update;
    earlier->rebuilt |= !build->is_update;
    use->rebuilt |= !build->is_update;
}

static void note_instance(const RlInstance *instance, RlBlasUse *uses) {
    if (instance->blas == RL_NONE)
        return;
    uses[instance->blas].instances++;
    uses[instance->blas].forced_non_opaque |= (instance->flags & RL_INSTANCE_FORCE_NO_OPAQUE) != 0;
}

bool rl_inquiry_init(RlInquiry *inquiry, RlAnalysis *analysis, const RlStudy *study, RlJob *job,
                     GError **error) {
    const RlCapture *capture = study ? study->capture : rl_analysis_capture(analysis);
    RlBlasUse *uses = rl_try_new(RlBlasUse, capture->blas_count, "BLASes", error);
    if (!uses)
        return false;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        uses[i].successor = RL_NONE;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        note_history(capture, i, uses);
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++)
            note_instance(&capture->tlases[t]->instances[i], uses);
    *inquiry = (RlInquiry){analysis, study, capture, uses, rl_job_new_quiet(job)};
    return true;
}

void rl_inquiry_clear(RlInquiry *inquiry) {
    g_free(inquiry->uses);
    rl_job_unref(inquiry->job);
}

double rl_inquiry_share(const RlInquiry *inquiry, uint32_t blas) {
    const RlStudy *study = inquiry->study;
    return (double)study->breakdown->blases[blas].loops / (double)MAX(study->cost.loops, 1);
}

bool rl_inquiry_try(const RlInquiry *inquiry, const GPtrArray *edits, RlReplayed *replayed,
                    GError **error) {
    g_autoptr(RlTrial) trial =
        rl_trial_new(inquiry->study, edits, RL_APPLY_DRAFT, inquiry->job, error);
    return trial && rl_trial_replay(trial, RL_REPLAY_SAMPLE, replayed, inquiry->job, error);
}

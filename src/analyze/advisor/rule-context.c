#include "analyze/advisor/inquiry.h"

static void note_instances(const RlInquiry *inquiry, uint32_t index) {
    const RlTlas *tlas = inquiry->capture->tlases[index];
    for (uint32_t slot = 0; slot < tlas->instance_count; slot++) {
        const RlInstance *instance = &tlas->instances[slot];
        if (instance->blas == RL_NONE)
            continue;
        RlBlasUse *use = &inquiry->uses[instance->blas];
        use->placed = true;
        use->instances += !rl_scope_next_instance(inquiry->scope, inquiry->capture, index, slot);
    }
}

static void note_histories(RlInquiry *inquiry) {
    const RlCapture *capture = inquiry->capture;
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        inquiry->uses[i].successor = RL_NONE;
        if (inquiry->uses[i].placed)
            oldest = MAX(oldest, rl_build_age(&capture->blases[i]->base));
    }
    for (uint32_t i = capture->blas_count; i-- > 0;) {
        const RlBlas *blas = capture->blases[i];
        RlBlasUse *use = &inquiry->uses[i];
        use->traceable =
            blas->geometries && !blas->empty && rl_structure_contents_known(&blas->base);
        use->stability = rl_blas_stability(capture, i, oldest);
        inquiry->has_unproven |= use->placed && use->stability == RL_UNPROVEN;
        if (!blas->base.build.has_predecessor || blas->base.build.predecessor >= i)
            continue;
        RlBlasUse *earlier = &inquiry->uses[blas->base.build.predecessor];
        earlier->successor = i;
        earlier->superseded = use->placed || use->superseded;
    }
}

bool rl_inquiry_init(RlInquiry *inquiry, RlAnalysis *analysis, const RlStudy *study, RlJob *job,
                     GError **error) {
    const RlCapture *capture = study ? study->capture : rl_analysis_capture(analysis);
    *inquiry = (RlInquiry){analysis, study, capture, .job = rl_job_new_quiet(job)};
    inquiry->scope = study ? study->scope : rl_scope_new(analysis, job, error);
    if (!inquiry->scope)
        return false;
    inquiry->uses = rl_try_new(RlBlasUse, capture->blas_count, "BLASes", error);
    if (!inquiry->uses)
        return false;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (inquiry->scope[t].in_scope)
            note_instances(inquiry, t);
    note_histories(inquiry);
    return true;
}

void rl_inquiry_clear(RlInquiry *inquiry) {
    if (!inquiry->study)
        g_free(inquiry->scope);
    g_free(inquiry->uses);
    rl_job_unref(inquiry->job);
}

bool rl_inquiry_sees_end(const RlInquiry *inquiry, uint32_t blas) {
    const RlStructure *structure = &inquiry->capture->blases[blas]->base;
    /* A capture with no history holds only what exists. */
    return structure->lifetime.known ? !rl_capture_is_directx(inquiry->capture)
                                     : structure->build.frames == 0;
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

#include "analyze/advisor/whatif.h"

static const RlFinding *finding_at(const RlAdvice *advice, uint32_t index) {
    return advice->findings->pdata[index];
}

static GPtrArray *edits_of(const RlAdvice *advice, const GArray *findings) {
    GPtrArray *edits = g_ptr_array_new();
    for (guint i = 0; i < findings->len; i++)
        g_ptr_array_extend(edits, finding_at(advice, g_array_index(findings, uint32_t, i))->edits,
                           NULL, NULL);
    return edits;
}

static bool saves_work(const RlCost *before, const RlCost *after) {
    return after->loops < before->loops ||
           (after->loops == before->loops && after->any_hit_calls < before->any_hit_calls);
}

bool rl_finding_saves_work(const RlFinding *finding) {
    return finding->edits->len > 0 && saves_work(&finding->before, &finding->after);
}

static bool choose_all_that_help(const RlAdvice *advice, GArray *chosen, RlJob *job,
                                 GError **error) {
    g_autoptr(RlJob) quiet = rl_job_new_quiet(job);
    RlCost best = advice->baseline->sample_cost;
    rl_job_begin(job, "Combining fixes", advice->findings->len);
    for (uint32_t i = 0; i < advice->findings->len; i++, rl_job_advance(job, 1)) {
        if (!rl_finding_saves_work(finding_at(advice, i)))
            continue;
        g_array_append_val(chosen, i);
        g_autoptr(GPtrArray) edits = edits_of(advice, chosen);
        RlReplayed replayed;
        if (!rl_trial_try(advice->baseline, edits, &replayed, quiet, error))
            return false;
        if (chosen->len == 1 || saves_work(&best, &replayed.after))
            best = replayed.after;
        else
            g_array_set_size(chosen, chosen->len - 1);
    }
    return true;
}

static bool choose_named(const RlAdvice *advice, const uint32_t *findings, size_t count,
                         GArray *chosen, GError **error) {
    for (size_t i = 0; i < count; i++) {
        if (findings[i] >= advice->findings->len)
            return rl_fail(error, RL_ERROR_USAGE,
                           "there is no finding %u: they count from 0, and the capture has %u",
                           findings[i], advice->findings->len);
        if (finding_at(advice, findings[i])->edits->len == 0)
            return rl_fail(error, RL_ERROR_USAGE, "finding %u (%s) has no fix that can be replayed",
                           findings[i], finding_at(advice, findings[i])->rule);
    }
    for (uint32_t index = 0; index < advice->findings->len; index++) {
        bool named = false;
        for (size_t i = 0; i < count; i++)
            named |= findings[i] == index;
        if (named)
            g_array_append_val(chosen, index);
    }
    return true;
}

static bool replay_chosen(const RlAdvice *advice, RlWhatIf *what_if, RlJob *job, GError **error) {
    const RlBaseline *baseline = advice->baseline;
    g_autoptr(GPtrArray) edits = edits_of(advice, what_if->applied);
    g_autoptr(RlTrial) trial = rl_trial_new(baseline, edits, RL_APPLY_FINAL, job, error);
    if (!trial)
        return false;
    what_if->total = (RlReplayed){0};
    for (uint32_t i = 0; i < baseline->capture->dispatch_count; i++) {
        what_if->dispatches[i] = (RlReplayed){0};
        if (!rl_trial_replay_dispatch(trial, i, RL_REPLAY_COMPARING, NULL, &what_if->dispatches[i],
                                      job, error))
            return false;
        rl_replayed_add(&what_if->total, &what_if->dispatches[i]);
    }
    rl_cost_of_structures(baseline, rl_tracer_scene(baseline->tracer), NULL,
                          &what_if->total.before);
    rl_cost_of_structures(baseline, rl_tracer_scene(trial->tracer), NULL, &what_if->total.after);
    rl_analysis_unref(what_if->after);
    what_if->after = rl_analysis_new_for_tracer(trial->tracer);
    return true;
}

RlWhatIf *rl_what_if_new(const RlAdvice *advice, const uint32_t *findings, size_t count, RlJob *job,
                         GError **error) {
    g_autoptr(RlWhatIf) what_if = g_new0(RlWhatIf, 1);
    GArray *chosen = what_if->applied = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    what_if->before = rl_analysis_new_for_tracer(advice->baseline->tracer);
    what_if->dispatches = g_new0(RlReplayed, advice->baseline->capture->dispatch_count + 1);
    if (count ? !choose_named(advice, findings, count, chosen, error)
              : !choose_all_that_help(advice, chosen, job, error))
        return NULL;
    /* The choice was made on a sample, so all rays have the last word. */
    while (replay_chosen(advice, what_if, job, error)) {
        const RlReplayed *total = &what_if->total;
        if (count > 0 || chosen->len == 0 ||
            (total->after.loops <= total->before.loops && rl_hits_are_kept(total)))
            return g_steal_pointer(&what_if);
        g_array_set_size(chosen, chosen->len - 1);
    }
    return NULL;
}

void rl_what_if_free(RlWhatIf *what_if) {
    if (!what_if)
        return;
    g_array_unref(what_if->applied);
    rl_analysis_unref(what_if->before);
    rl_analysis_unref(what_if->after);
    g_free(what_if->dispatches);
    g_free(what_if);
}

uint32_t rl_what_if_best_dispatch(const RlWhatIf *what_if) {
    uint32_t best = RL_NONE;
    double most = -INFINITY;
    for (uint32_t i = 0; i < rl_analysis_capture(what_if->before)->dispatch_count; i++) {
        const RlReplayed *replayed = &what_if->dispatches[i];
        double saved = (double)replayed->before.loops - (double)replayed->after.loops;
        if (replayed->before.loops > 0 && saved > most) {
            most = saved;
            best = i;
        }
    }
    return best;
}

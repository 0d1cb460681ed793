/* Fixes applied to a capture, and what its rays cost before and after, on trees of one builder. */
#pragma once

#include "analyze/advisor/trial.h"

typedef struct {
    GArray *applied;            /* The findings' indices, as uint32_t. */
    RlAnalysis *before, *after; /* The capture of `after` is the result. */
    RlReplayed total;
    RlReplayed *dispatches; /* One for each of theirs; without the structures' costs. */
} RlWhatIf;

/* Applies the fixes of those findings. With none named, it takes every fix that saves work, except
 * one that adds nothing to those before it. */
RlWhatIf *rl_what_if_new(const RlAdvice *advice, const uint32_t *findings, size_t count, RlJob *job,
                         GError **error);
void rl_what_if_free(RlWhatIf *what_if);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlWhatIf, rl_what_if_free)

/* Whether it is one of those that are taken when none is named. */
bool rl_finding_saves_work(const RlFinding *finding);

/* The dispatch whose loops fell most, or RL_NONE if none has any. */
uint32_t rl_what_if_best_dispatch(const RlWhatIf *what_if);

/* Which structure or dispatch of one capture is which of the other. */
#pragma once

#include "analyze/compare/traits.h"

/* Only builds with a role are paired. */
typedef struct {
    RlPairing pairing;
    RlTraits *traits[RL_SIDES];
} RlStructureMatch;

typedef struct {
    RlStructureMatch blases, tlases;
    /* For each build of a TLAS, the other side's build to trace its rays on, or RL_NONE. */
    uint32_t *tlas_counterparts[RL_SIDES];
} RlMatching;

RlMatching *rl_matching_new(RlAnalysis *const analyses[RL_SIDES], RlJob *job, GError **error);
void rl_matching_free(RlMatching *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlMatching, rl_matching_free)

/* `pairing` has room for the dispatches, and no pairs yet. */
void rl_match_dispatches(RlPairing *pairing, const RlCapture *const captures[RL_SIDES],
                         bool with_renamed);

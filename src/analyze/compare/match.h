/* Which structure or dispatch of one capture is which of the other. */
#pragma once

#include "analyze/compare/ray-profile.h"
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

/* `match` starts as zero. */
bool rl_match_structures(RlMatching *match, RlAnalysis *const analyses[RL_SIDES], RlJob *job,
                         GError **error);
void rl_matching_clear(RlMatching *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlMatching, rl_matching_clear)

typedef struct {
    RlRayProfile profile;
    uint32_t launches;
    uint64_t group;       /* As in RlDispatchChange. */
    uint64_t marker, key; /* Those of the current round and step. */
} RlDispatchTraits;

typedef struct {
    RlPairing pairing;
    RlDispatchTraits *traits[RL_SIDES];
} RlDispatchMatch;

/* `match` starts as zero. For the gate, it also pairs renamed dispatches, and makes groups. */
bool rl_match_dispatches(RlDispatchMatch *match, const RlCapture *const captures[RL_SIDES],
                         const RlMatching *structures, bool for_gate, RlJob *job, GError **error);
void rl_dispatch_match_clear(RlDispatchMatch *match);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlDispatchMatch, rl_dispatch_match_clear)

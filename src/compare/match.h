/* Which structure or dispatch of one capture is which of the other. Addresses play no part. */
#pragma once

#include "compare/pairing.h"

/* What a structure can be known by, each as a key that is 0 if it is absent. */
typedef enum {
    RL_TRAIT_NAME,
    RL_TRAIT_CONTENT,   /* A BLAS's primitives, or a TLAS's instances in any order. */
    RL_TRAIT_PLACEMENT, /* The instances of a BLAS, in any order. */
    RL_TRAIT_SHAPE,     /* The primitive count of each geometry, which deforming keeps. */
    RL_TRAIT_BOUNDS,
    RL_TRAIT_COUNT,
} RlTrait;

typedef struct {
    uint64_t keys[RL_TRAIT_COUNT];
    uint64_t instances; /* In a TLAS, or of a BLAS. */
} RlTraits;

typedef struct {
    RlPairing pairing;
    RlTraits *traits[RL_SIDES];
} RlStructureMatch;

typedef struct {
    RlStructureMatch blases, tlases;
    RlPairing dispatches;
} RlMatching;

RlMatching *rl_matching_new(const RlCapture *const captures[RL_SIDES], RlJob *job, GError **error);
void rl_matching_free(RlMatching *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlMatching, rl_matching_free)

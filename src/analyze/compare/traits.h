/* What the structures of a capture can be known by in another. Addresses play no part. */
#pragma once

#include "analyze/compare/pairing.h"
#include "analyze/frame/tlas-usage.h"

/* Each is a key that is 0 if it is absent. */
typedef enum {
    RL_TRAIT_NAME,
    RL_TRAIT_CONTENT,   /* A BLAS's primitives, or a TLAS's instances in any order. */
    RL_TRAIT_PLACEMENT, /* The instances of a BLAS, in any order. */
    RL_TRAIT_SHAPE,     /* The primitive count of each geometry, which deforming keeps. */
    RL_TRAIT_BOUNDS,
    RL_TRAIT_DYNAMIC, /* Present if it has been updated or rebuilt. */
    RL_TRAIT_COUNT,
} RlTrait;

typedef enum {
    RL_ROLE_NONE, /* Another version of its object, or an object that the frame does not have. */
    /* A TLAS that no ray traced, or a BLAS that only such TLASes hold. In a program that
     * double-buffers them, these are the previous frame's. */
    RL_ROLE_UNTRACED,
    RL_ROLE_CURRENT,
} RlRole;

typedef struct {
    uint64_t keys[RL_TRAIT_COUNT];
    uint64_t instances; /* In a TLAS, or of a BLAS in the current TLASes. */
    double place[3];    /* The middle of a BLAS's instances. A TLAS has its size there. */
    RlRole role;
    bool name_is_swapped; /* In the other capture, its name has the other role. */
} RlTraits;

/* By index. Without `usage`, no TLAS counts as untraced. They lack the keys of their contents.
 * Free them with g_free. */
RlTraits *rl_tlas_traits(const RlCapture *capture, const RlTlasUsage *usage, GError **error);
RlTraits *rl_blas_traits(const RlCapture *capture, const RlTlasUsage *usage, const RlTraits *tlases,
                         RlJob *job, GError **error);
/* Adds those keys, once the BLASes are paired. */
void rl_tlas_traits_add_contents(RlTraits *tlases, const RlCapture *capture,
                                 const RlPairing *blases, RlSide side);

/* What the recorded rays prove about each geometry's any-hit shader. Replay's own rejections prove
 * nothing: it also turns down candidates that a shader accepted and a closer hit then replaced. */
#pragma once

#include "analyze/advisor/baseline.h"

#include <stdatomic.h>

enum {
    RL_ANY_HIT_REJECTS = 0x1,
    RL_ANY_HIT_IN_DOUBT = 0x2, /* A ray met it, and may have been let through. */
    /* Why the shader ran, where the ray's own flags did not ask for it. */
    RL_ANY_HIT_BY_GEOMETRY = 0x4,
    RL_ANY_HIT_BY_INSTANCE = 0x8,
    RL_ANY_HIT_ACCEPTS = 0x10,
    /* One that only rejects is there for its side effects, such as blending. */
    RL_ANY_HIT_TESTS_ALPHA = RL_ANY_HIT_REJECTS | RL_ANY_HIT_ACCEPTS,
};

typedef struct {
    atomic_uint_fast64_t acceptances;
    atomic_uint facts; /* RL_ANY_HIT_* */
} RlGeometryEvidence;

typedef struct {
    /* For each BLAS: the last version of it with the same geometries, which holds its evidence. */
    uint32_t *last_version;
    size_t *first_geometry; /* For each such version. */
    RlGeometryEvidence *geometries;
    atomic_bool culls_by_opacity; /* Some ray does, so the opaque flag decides what it can hit. */
    atomic_bool rays_unseen;      /* Some were not recorded, or cannot be replayed. */
} RlAnyHitEvidence;

RlAnyHitEvidence *rl_any_hit_evidence_new(const RlBaseline *baseline, RlJob *job, GError **error);
void rl_any_hit_evidence_free(RlAnyHitEvidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlAnyHitEvidence, rl_any_hit_evidence_free)

/* One for each of the BLAS's geometries. */
static inline RlGeometryEvidence *rl_any_hit_evidence_of(const RlAnyHitEvidence *evidence,
                                                         uint32_t blas) {
    return &evidence->geometries[evidence->first_geometry[evidence->last_version[blas]]];
}

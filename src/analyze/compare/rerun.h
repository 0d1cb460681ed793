/* Traces a dispatch's rays on any scene, in time that grows with the rays and not with the scene.
 */
#pragma once

#include "analyze/frame/pass.h"

/* What a shader chooses for its rays, whatever they look at. */
typedef struct {
    uint64_t bits_set, bits_clear; /* Of the flags and the mask, in any ray. */
    float shortest, longest;       /* Of t_max. */
    uint32_t most_in_a_launch;
    uint64_t tlases; /* A bit for each traced object, by its index modulo 64. */
} RlRaySettings;

typedef struct {
    uint64_t rays, hits, loops, any_hit_calls;
    uint64_t unknown_content_rays; /* Of these, those that see nothing else are not in `rays`. */
    bool rejected;                 /* Without any, both rules give these figures. */
    RlRaySettings settings;
    /* By rl_capture_target's position, of the builds that stand for the objects. A TLAS has the
     * loops that are in none of its BLASes. Valid until the next run. */
    const RlSparseCosts *structures;
} RlRerun;

/* Adds the counts and the settings. */
void rl_rerun_add(RlRerun *into, const RlRerun *from);

/* Holds the room that runs on one scene need. It borrows the tracer and the job. */
typedef struct {
    const RlTracer *tracer;
    RlJob *job;
    RlCostTally instances, structures;
} RlRerunner;

RlRerunner rl_rerunner(const RlTracer *tracer, RlJob *job);
void rl_rerunner_clear(RlRerunner *rerunner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlRerunner, rl_rerunner_clear)

/* `tlases` and `rule` are those of RlReplayOptions. */
bool rl_rerun(RlRerunner *rerunner, const RlDispatch *dispatch, const uint32_t *tlases,
              RlRejection rule, RlRerun *rerun, GError **error);

/* Traces recorded rays again. Shaders cannot run, so the record decides in their place;
 * docs/counters.md has the rules. */
#pragma once

#include "core/trace/trace.h"

/* Distances that differ by less than this share are taken for the same surface. */
#define RL_DISTANCE_TOLERANCE 1e-4F

typedef struct {
    /* NULL, or for each TLAS NULL or the array to add its instances' costs to. */
    RlInstanceCost *const *instance_costs;
    RlStepFunc on_step;
    void *step_data;
} RlReplayOptions;

/* False if the ray's TLAS is not known, or the contents of all that the ray can see there. */
bool rl_replay_can_count(const RlTracer *tracer, const RlRayRecord *ray);

/* Replays on the calling thread; each ray on its own TLAS. A ray that it cannot count misses,
 * with all counters 0. `options` may be NULL. */
void rl_replay_rays(const RlTracer *tracer, const RlRayRecord *rays, size_t count,
                    const RlReplayOptions *options, RlTraceResult *results);

/* What replay decides for a non-opaque or procedural candidate of this ray. */
bool rl_replay_accepts(const RlRayRecord *record, RlHit *candidate);

/* Whether a replay agrees with the record: on occlusion alone for a ray that ends on its first hit
 * or whose hit is not known, else on the primitive or, as coincident faces tie, on the distance.
 * An unknown result agrees with anything. */
bool rl_replay_agrees(const RlRayRecord *record, const RlTraceResult *result);

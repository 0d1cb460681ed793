/* One launch's rays, the steps of one ray, and why a ray missed an instance. */
#pragma once

#include "analyze/frame/analysis.h"

typedef struct {
    uint32_t dispatch, launch;
    uint32_t count;
    const RlRayRecord *rays; /* In the order traced. RL_HAS_PARENT makes them a tree. */
    RlTraceResult *replayed;
    RlRayBlock *block;
} RlLaunchRays;

RlLaunchRays *rl_launch_rays_new(RlAnalysis *analysis, uint32_t dispatch, uint32_t launch,
                                 RlJob *job, GError **error);
void rl_launch_rays_free(RlLaunchRays *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlLaunchRays, rl_launch_rays_free)

/* The nodes that a replay of the ray takes up, in order: one for each loop. Free with g_free. */
RlStep *rl_ray_steps(const RlAnalysis *analysis, const RlRayRecord *ray, uint32_t *count,
                     GError **error);

/* The structure whose tree a step's node is in. */
RlTarget rl_step_target(const RlCapture *capture, uint32_t tlas, const RlStep *step);
/* The eight corners of a step's box in world space, numbered as by rl_box_corner. */
void rl_step_corners(const RlScene *scene, uint32_t tlas, const RlStep *step, float corners[8][3]);

typedef enum {
    RL_MISS_NOT_MISSED,
    RL_MISS_OTHER_TLAS,
    RL_MISS_INVALID_RAY,
    RL_MISS_INACTIVE_INSTANCE, /* Null, a missing or empty BLAS, or a singular transform. */
    RL_MISS_MASK,
    RL_MISS_PASSES_BY,
    RL_MISS_INACTIVE_PRIMITIVE,
    RL_MISS_T_MIN,
    RL_MISS_T_MAX,
    RL_MISS_SKIPPED_KIND,
    RL_MISS_FACING,
    RL_MISS_OPACITY,
    RL_MISS_CLOSER_HIT, /* Or the search ended on another hit. */
    RL_MISS_ANY_HIT,
    RL_MISS_STALE_BOUNDS,
    RL_MISS_UNEXPLAINED,
} RlMissCause;

typedef struct {
    RlMissCause cause;
    const char *title;            /* A few words. */
    char explanation[512];        /* A sentence with the values involved. */
    uint32_t geometry, primitive; /* The primitive that came nearest to being hit, or RL_NONE. */
} RlMissReport;

/* Why `ray` did not end on instance `instance` of TLAS `tlas`; both must be in range. */
bool rl_explain_miss(const RlAnalysis *analysis, const RlRayRecord *ray, uint32_t tlas,
                     uint32_t instance, RlMissReport *report, RlJob *job, GError **error);

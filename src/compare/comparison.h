/* What changed between two captures, and what it cost. Read-only once made, and shared between
 * threads. docs/compare.md has the rules. */
#pragma once

#include "analysis/launches.h"
#include "compare/change.h"

#define RL_MAX_SUSPECTS 3U

typedef enum {
    RL_FATE_UNCHANGED,
    RL_FATE_CHANGED,
    RL_FATE_ADDED,
    RL_FATE_REMOVED,
    RL_FATE_UNKNOWN, /* It is on both sides, but its contents are not known on one. */
    RL_FATE_COUNT,
} RlFate;

/* "unchanged", "changed", "added", "removed" or "unknown". */
const char *rl_fate_name(RlFate fate);

typedef enum {
    RL_ASPECT_NAME,
    RL_ASPECT_GEOMETRY,
    RL_ASPECT_INSTANCES, /* Their number, transforms, masks or flags. */
    RL_ASPECT_BUILD,     /* Flags or compaction. */
    RL_ASPECT_MEMORY,
    RL_ASPECT_COUNT,
} RlAspect;

const char *rl_aspect_name(RlAspect aspect);

/* One object, whichever builds it has. A side that lacks it has an index of RL_NONE, and figures of
 * 0. */
typedef struct {
    bool is_blas;
    uint32_t indices[RL_SIDES];
    RlFate fate;
    unsigned aspects; /* A bit for each RlAspect that differs. */
    RlChange memory;
    uint64_t primitives[RL_SIDES], instances[RL_SIDES];
    bool contents_unknown[RL_SIDES]; /* Then so are its primitives, and the instances in a TLAS. */
    RlInstanceCost costs[RL_SIDES];  /* Of all the old rays, in each scene. */
} RlStructureChange;

/* The old rays on both scenes, which leaves the change of content alone. Modelled. */
typedef struct {
    uint64_t rays; /* 0 if none could be replayed, which leaves the rest unknown. */
    RlChange loops_per_ray, any_hits_per_ray;
} RlSceneEffect;

/* A structure in which the old rays do more work than they did. */
typedef struct {
    uint32_t structure; /* In the comparison. */
    RlChange per_ray;
} RlRise;

typedef struct {
    unsigned count;
    RlRise rises[RL_MAX_SUSPECTS]; /* The likeliest cause first. */
} RlRises;

typedef struct {
    uint32_t indices[RL_SIDES]; /* RL_NONE on a side that lacks it. */
    char *title;                /* Its marker, told apart from others like it. */
    char *marker;
    const char *incomplete[RL_SIDES]; /* Why some or all rays are not counted, or NULL. */
    RlChange rays, loops, loops_per_ray, any_hit_calls, time;
    RlSceneEffect scene;
    RlRises loop_rises, any_hit_rises;
    RlChange view;     /* Loops per ray of the old and of the new rays, both on the new scene. */
    bool camera_moved; /* Both store a camera, and they differ. */
} RlDispatchChange;

typedef struct {
    /* On equal terms: with drivers' trees on both sides, or else ours for one hardware model. */
    RlAnalysis *sides[RL_SIDES];
    const RlHardware *hardware; /* NULL for drivers' trees. */
    RlCounterChoice counters;
    RlProvenance memory_source;

    RlChange memory, loops;
    uint64_t blases[RL_SIDES];    /* Live ones, as is the memory. */
    uint64_t instances[RL_SIDES]; /* In the TLASes that rays traced; with no rays, in all. */
    RlSceneEffect scene;          /* Over all dispatches. */
    RlRises loop_rises;
    bool unreliable_times; /* A software driver took those of one side. */
    bool sampled_views;    /* There are no old rays, so a seeded sample of views stood in. */

    uint32_t structure_count;
    RlStructureChange *structures; /* What changed comes first, by its cost. */
    uint32_t fates[RL_FATE_COUNT];
    GArray *dispatches; /* RlDispatchChange: the new ones in order, then those removed. */
    GPtrArray *notes;   /* Sentences on what the figures rest on. */
    RlRefCount references;
} RlComparison;

RlComparison *rl_comparison_new(RlAnalysis *before, RlAnalysis *after, RlJob *job, GError **error);
RlComparison *rl_comparison_ref(RlComparison *comparison);
void rl_comparison_unref(RlComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlComparison, rl_comparison_unref)

static inline RlCapture *rl_comparison_capture(const RlComparison *comparison, RlSide side) {
    return rl_analysis_capture(comparison->sides[side]);
}

static inline RlStructureChange *rl_comparison_structure(const RlComparison *comparison,
                                                         uint32_t position) {
    return &comparison->structures[position];
}

static inline RlDispatchChange *rl_comparison_dispatch(const RlComparison *comparison,
                                                       uint32_t position) {
    return &g_array_index(comparison->dispatches, RlDispatchChange, position);
}

/* The newer of the sides that have it. */
static inline RlSide rl_newest_side(const uint32_t indices[RL_SIDES]) {
    return indices[RL_AFTER] != RL_NONE ? RL_AFTER : RL_BEFORE;
}

/* Its newest name, or NULL. */
const char *rl_structure_change_name(const RlComparison *comparison,
                                     const RlStructureChange *structure);
/* The loops, or any-hit calls, that the old rays spend in it for each of those rays. */
RlChange rl_structure_change_per_ray(const RlComparison *comparison,
                                     const RlStructureChange *structure, bool any_hits);

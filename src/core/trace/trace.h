/* The counting traversal. docs/counters.md defines the counters and the order of traversal. */
#pragma once

#include "core/bvh/scene.h"

typedef enum { RL_KERNEL_AUTO, RL_KERNEL_REFERENCE } RlKernel;

/* A scene made ready for a kernel. Read-only, and shared between threads. */
typedef struct RlTracer RlTracer;

RlTracer *rl_tracer_new(RlScene *scene, RlKernel kernel, RlJob *job, GError **error);
/* For a scene from rl_scene_derive: reuses the work done for the trees that it shares. */
RlTracer *rl_tracer_derive(const RlTracer *base, RlScene *scene, RlJob *job, GError **error);
RlTracer *rl_tracer_ref(RlTracer *tracer);
void rl_tracer_unref(RlTracer *tracer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RlTracer, rl_tracer_unref)

RlScene *rl_tracer_scene(const RlTracer *tracer);
/* "reference", "avx2" and so on. */
const char *rl_tracer_kernel_name(const RlTracer *tracer);

typedef struct {
    uint32_t loops, instances;
    uint32_t box_tests, box_hits;
    uint32_t triangle_tests, triangle_hits;
    /* Non-opaque candidates put to the any-hit decision, and those it turned down. */
    uint32_t any_hit_calls, any_hit_rejections;
    uint32_t intersection_calls; /* Procedural candidates. */
} RlCounters;

typedef struct {
    float t;
    float u, v;        /* Weights of a triangle's second and third vertex. */
    uint32_t instance; /* RL_NONE when a BLAS is traced on its own. */
    uint32_t geometry, primitive;
    bool front_face; /* After the instance's flip flag. */
    bool procedural;
} RlHit;

typedef struct {
    bool found;
    RlHit hit; /* All zero unless found. */
    RlCounters counters;
} RlTraceResult;

/* Stands in for any-hit and intersection shaders: decides on a non-opaque triangle, or on any
 * procedural primitive, whose `t` starts where the ray enters its box and may be changed.
 * `ray` is the position in the batch. Calls for different rays may interleave. */
typedef bool (*RlDecideFunc)(size_t ray, RlHit *candidate, void *data);

typedef enum { RL_ORDER_CLOSEST, RL_ORDER_MIDPOINT, RL_ORDER_LARGEST } RlChildOrder;

/* One node taken up, which is one loop. */
typedef struct {
    uint32_t instance; /* The instance that the ray is inside; RL_NONE in the target's own tree. */
    uint32_t node;     /* In the target's tree, or in that of the instance's BLAS. */
    uint32_t tests, hits; /* Child boxes, primitives, or for an instance leaf its mask. */
    float t_max;          /* The ray's reach after this step. */
} RlStep;

typedef void (*RlStepFunc)(size_t ray, const RlStep *step, void *data);

/* Work done inside one instance. Taking up its leaf belongs to the top level. */
typedef struct {
    uint64_t loops, entries, any_hit_calls, any_hit_rejections;
} RlInstanceCost;

typedef struct {
    uint32_t count;
    uint32_t *indices;
} RlIndexList;

/* Zero is the default for every field. */
typedef struct {
    RlDecideFunc decide; /* NULL accepts every candidate. */
    void *decide_data;
    RlChildOrder order;
    /* A bit for each node of the target's tree (bit n % 64 of word n / 64): a set bit makes the
     * node's box a miss. Hiding the root hides everything. */
    const uint64_t *hidden;
    RlInstanceCost *instance_costs; /* One for each instance slot of the TLAS; added to. */
    RlStepFunc on_step;             /* Slow: for a few rays. */
    void *step_data;
    /* With `instance_costs`: gains each instance whose `entries` rise from 0, so that the costs can
     * be read without a pass over all instances. It needs room for all. */
    RlIndexList *entered;
} RlTraceOptions;

/* Traces on the calling thread. Batches of neighbouring rays are fastest. `options` may be NULL.
 * An invalid ray misses, with all counters 0. */
void rl_trace_rays(const RlTracer *tracer, RlTarget target, const RlRay *rays, size_t count,
                   const RlTraceOptions *options, RlTraceResult *results);

/* The same with default options, on the job's threads. */
bool rl_trace_rays_parallel(const RlTracer *tracer, RlTarget target, const RlRay *rays,
                            size_t count, RlTraceResult *results, RlJob *job, GError **error);

/* Why a ray breaks Vulkan's rules ("its direction is zero"), or NULL if it is valid. */
const char *rl_ray_problem(const RlRay *ray);

/* Whether a candidate is opaque, from the three sets of flags that decide it. */
static inline bool rl_is_opaque(uint32_t geometry_flags, uint32_t instance_flags,
                                uint32_t ray_flags) {
    if (ray_flags & (RL_RAY_OPAQUE | RL_RAY_NO_OPAQUE))
        return ray_flags & RL_RAY_OPAQUE;
    if (instance_flags & (RL_INSTANCE_FORCE_OPAQUE | RL_INSTANCE_FORCE_NO_OPAQUE))
        return instance_flags & RL_INSTANCE_FORCE_OPAQUE;
    return geometry_flags & RL_GEOMETRY_OPAQUE;
}

/* The kernels' own tests, for explaining a result. The ray is in the space of the geometry, and
 * its flags are ignored. They fill t, and for a triangle u, v and front_face (before any flip). */
bool rl_intersect_triangle(const RlRay *ray, const float *const corners[3], RlHit *hit);
bool rl_intersect_box(const RlRay *ray, const RlBox *box, RlHit *hit);

/* The ray as an instance sees it. False for a singular or non-finite transform. */
bool rl_ray_to_object(const RlRay *ray, const RlInstance *instance, RlRay *out);

/* A scene, and the rays that `import` would simulate in it. */
#pragma once

#include "bench.h"

enum { RL_RAY_KINDS = 3 };

/* "primary", "shadow" and "bounce". */
const char *rl_ray_kind_name(size_t kind);

typedef struct {
    char *name;
    RlCapture *capture;
    RlTracer *tracer;           /* These only with rays. */
    GArray *rays[RL_RAY_KINDS]; /* Of RlRay. */
} RlWorkload;

typedef bool (*RlWorkloadFunc)(const RlBenchSettings *settings, const RlWorkload *workload,
                               GError **error);

/* Opens each of the settings' models in turn. */
bool rl_for_each_workload(const RlBenchSettings *settings, bool with_rays, RlWorkloadFunc measure,
                          GError **error);

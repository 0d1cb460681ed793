/* Fit scores, which RRA calls "SAH": from 0 to 1, higher being better. */
#pragma once

#include "analyze/frame/analysis.h"

#define RL_FIT_TOOLTIP "How well the contents fill their box, from 0 to 1; higher is better."

float rl_fit_of_node(const RlScene *scene, RlTarget target, uint32_t node);
/* A triangle's area against that of its own box. */
float rl_fit_of_triangle(const float *const corners[3]);

typedef struct {
    float minimum, mean; /* NaN when there is no such node. */
} RlFitRange;

typedef struct {
    float root; /* NaN in an empty structure. */
    RlFitRange all, boxes, leaves;
} RlStructureStatistics;

typedef struct {
    RlStructureStatistics *tlases;
    RlStructureStatistics blases[]; /* Those of the TLASes follow. */
} RlStatistics;

/* For every structure; computed once, and valid as long as the analysis. */
const RlStatistics *rl_statistics_get(RlAnalysis *analysis, RlJob *job, GError **error);

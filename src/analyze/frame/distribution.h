/* Statistics over launches, or over any other counts. */
#pragma once

#include "analyze/frame/launches.h"
#include "analyze/frame/layout.h"

#define RL_HISTOGRAM_BINS 64U

/* Percentiles are by nearest rank. With a `count` of 0 nothing else has a meaning. */
typedef struct {
    uint64_t count, sum;
    double mean;
    uint32_t minimum, median, percentile_99, maximum;
    uint32_t worst; /* The first index that has the maximum. */
    /* Bin i counts the values from i * bin_width up to, but not including, the next bin's. */
    uint32_t bin_width, bin_count;
    uint64_t bins[RL_HISTOGRAM_BINS];
} RlDistribution;

/* Of values[indices[i]], or of the first `count` values if `indices` is NULL. Linear time. */
RlDistribution rl_distribution(const uint32_t *values, const uint32_t *indices, uint32_t count);

/* Measured loop counts against replayed ones, over the launches that have rays. */
typedef struct {
    uint64_t recorded_loops, replayed_loops;
    uint64_t recorded_instances, replayed_instances;
    double correlation; /* Pearson's; NaN when either side is constant or unknown. */
} RlAgreement;

bool rl_dispatch_agreement(RlAnalysis *analysis, uint32_t dispatch, RlAgreement *out, RlJob *job,
                           GError **error);

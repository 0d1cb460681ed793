#include "analyze/frame/distribution.h"

typedef struct {
    const uint32_t *values, *indices;
    uint32_t count;
} Sample;

static uint32_t value_at(const Sample *sample, uint32_t i) {
    return sample->values[sample->indices ? sample->indices[i] : i];
}

/* The value of rank `rank`, counted from 1, found a few bits at a time from the top. */
static uint32_t select_rank(const Sample *sample, uint32_t maximum, uint64_t rank) {
    enum { BITS = 11, DIGITS = 1 << BITS };
    uint64_t prefix = 0;
    int top = maximum >> 2 * BITS ? 2 * BITS : maximum >> BITS ? BITS : 0;
    for (int shift = top; shift >= 0; shift -= BITS) {
        uint32_t counts[DIGITS] = {0};
        for (uint32_t i = 0; i < sample->count; i++) {
            uint64_t value = value_at(sample, i) >> shift;
            if (value >> BITS == prefix)
                counts[value % DIGITS]++;
        }
        uint32_t digit = 0;
        for (; rank > counts[digit]; digit++)
            rank -= counts[digit];
        prefix = prefix << BITS | digit;
    }
    return (uint32_t)prefix;
}

RlDistribution rl_distribution(const uint32_t *values, const uint32_t *indices, uint32_t count) {
    RlDistribution out = {.count = count, .mean = NAN, .worst = RL_NONE, .bin_width = 1};
    if (count == 0)
        return out;
    Sample sample = {values, indices, count};
    out.minimum = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = value_at(&sample, i);
        out.sum += value;
        out.minimum = MIN(out.minimum, value);
        if (i == 0 || value > out.maximum) {
            out.maximum = value;
            out.worst = indices ? indices[i] : i;
        }
    }
    out.mean = (double)out.sum / count;
    out.median = select_rank(&sample, out.maximum, ((uint64_t)count + 1) / 2);
    out.percentile_99 = select_rank(&sample, out.maximum, ((uint64_t)count * 99 + 99) / 100);
    out.bin_width = out.maximum / RL_HISTOGRAM_BINS + 1;
    out.bin_count = out.maximum / out.bin_width + 1;
    for (uint32_t i = 0; i < count; i++)
        out.bins[value_at(&sample, i) / out.bin_width]++;
    return out;
}

static double correlation(const uint32_t *a, const uint32_t *b, const uint32_t *rays,
                          uint32_t launches) {
    double count = 0, mean_a = 0, mean_b = 0;
    for (uint32_t i = 0; i < launches; i++)
        if (rays[i]) {
            count++;
            mean_a += a[i];
            mean_b += b[i];
        }
    if (count == 0)
        return NAN;
    mean_a /= count;
    mean_b /= count;
    double aa = 0, bb = 0, ab = 0;
    for (uint32_t i = 0; i < launches; i++)
        if (rays[i]) {
            double da = a[i] - mean_a, db = b[i] - mean_b;
            aa += da * da;
            bb += db * db;
            ab += da * db;
        }
    return aa > 0 && bb > 0 ? ab / sqrt(aa * bb) : NAN;
}

bool rl_dispatch_agreement(RlAnalysis *analysis, uint32_t dispatch, RlAgreement *out, RlJob *job,
                           GError **error) {
    g_autoptr(RlLaunchMap) recorded =
        rl_launch_map_get(analysis, dispatch, RL_COUNTERS_RECORDED, job, error);
    g_autoptr(RlLaunchMap) replayed =
        recorded ? rl_launch_map_get(analysis, dispatch, RL_COUNTERS_REPLAYED, job, error) : NULL;
    if (!replayed)
        return false;
    const uint32_t *a = recorded->values[RL_METRIC_LOOPS], *b = replayed->values[RL_METRIC_LOOPS];
    bool comparable = a && b && !recorded->totals.replayed;
    *out = (RlAgreement){
        .recorded_loops = recorded->totals.loops,
        .replayed_loops = replayed->totals.loops,
        .recorded_instances = recorded->totals.instances,
        .replayed_instances = replayed->totals.instances,
        .correlation = comparable
                           ? correlation(a, b, replayed->values[RL_METRIC_RAYS], replayed->launches)
                           : NAN,
    };
    return true;
}

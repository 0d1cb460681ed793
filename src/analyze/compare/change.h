/* One figure on both sides of a comparison. */
#pragma once

#include "analyze/frame/analysis.h"
#include "base/text.h"

typedef enum { RL_BEFORE, RL_AFTER, RL_SIDES } RlSide;
typedef enum {
    RL_UNIT_COUNT,
    RL_UNIT_BYTES,
    RL_UNIT_PER_RAY,
    RL_UNIT_SHARE,
    RL_UNIT_NANOSECONDS
} RlUnit;

static inline RlSide rl_other_side(RlSide side) {
    return side == RL_BEFORE ? RL_AFTER : RL_BEFORE;
}

/* Zero is unknown on both sides. */
typedef struct {
    double values[RL_SIDES];
    RlProvenance sources[RL_SIDES];
} RlChange;

/* A value of NaN, or a source of RL_UNKNOWN, leaves that side unknown. */
void rl_change_set(RlChange *change, RlSide side, double value, RlProvenance source);
/* NaN if it is unknown. */
double rl_change_value(const RlChange *change, RlSide side);

/* The source that both sides have. RL_UNKNOWN if they differ, for then they do not compare. */
RlProvenance rl_change_source(const RlChange *change);
/* After less before. NaN if they do not compare. */
double rl_change_amount(const RlChange *change);
/* The same as a share of before: 0.1 is 10% more, and any rise from 0 is infinite. */
double rl_change_share(const RlChange *change);

/* "unknown" for NaN. */
RlShortText rl_unit_text(RlUnit unit, double value);
/* "+10.0%", "-2.5%", "no change", "new" or "unknown". */
RlShortText rl_share_text(double share);
/* "100 → 110 (+10.0%)". Free it with g_free. */
char *rl_change_text(const RlChange *change, RlUnit unit);

/* What the figures of a dispatch leave out. */
#pragma once

#include "analyze/frame/launches.h"

typedef enum {
    RL_GAP_UNRECORDED,
    RL_GAP_INCOMPLETE,
    RL_GAP_UNREADABLE,
    RL_GAP_UNKNOWN_TLAS, /* From here on, the rays are there, and their work is not known. */
    RL_GAP_UNKNOWN_CONTENTS,
    RL_GAP_CUT_SHORT,
    RL_GAP_COUNT,
} RlGap;

/* Zero has no gaps. */
typedef struct {
    uint64_t extents[RL_GAP_COUNT]; /* The dispatch's launches where rays are absent; else rays. */
    const char *reason;             /* Why the capture calls it incomplete, or NULL. */
} RlGaps;

RlGaps rl_gaps_of(const RlDispatch *dispatch, const RlDispatchTotals *totals);
void rl_gaps_add(RlGaps *into, const RlGaps *from);

bool rl_gaps_any(const RlGaps *gaps);
/* Whether not even the number of rays is known. */
bool rl_gaps_lack_rays(const RlGaps *gaps);
/* Whether `others` has each of the gaps, give or take `percent` of its extent. */
bool rl_gaps_within(const RlGaps *gaps, const RlGaps *others, double percent);

/* Clauses such as "its rays were not recorded"; NULL without gaps. Free it with g_free. */
char *rl_gaps_text(const RlGaps *gaps);

/* A comparison in words, the same for the window, the terminal and the report. Free returned
 * strings with g_free. `linked` is the side whose objects links lead to. */
#pragma once

#include "analysis/properties.h"
#include "analysis/table.h"
#include "compare/comparison.h"

/* "BLAS 3: Bridge", by its newest number. */
char *rl_structure_change_title(const RlComparison *comparison, const RlStructureChange *structure);
/* "added", or "changed: geometry, memory". */
char *rl_structure_change_text(const RlStructureChange *structure);

/* "Shadows: +12.0% loops", "Shadows: added". */
char *rl_dispatch_change_headline(const RlDispatchChange *dispatch);
/* A sentence on what is behind its change of loops; NULL if nothing is worth saying. */
char *rl_dispatch_change_cause(const RlDispatchChange *dispatch);
/* How many of the scene, the rays and their number have a part in it. */
unsigned rl_dispatch_change_factors(const RlDispatchChange *dispatch);
/* The position of the dispatch whose loops changed most; RL_NONE without dispatches. */
uint32_t rl_comparison_main_dispatch(const RlComparison *comparison);

RlProperties *rl_describe_comparison(const RlComparison *comparison);
RlProperties *rl_describe_dispatch_change(const RlComparison *comparison,
                                          const RlDispatchChange *dispatch, RlSide linked);

/* Row i is structure i. It keeps the comparison alive. */
RlTable *rl_table_structure_changes(RlComparison *comparison, bool with_unchanged, RlSide linked);

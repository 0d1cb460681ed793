/* Titles and sentences about the changes that a comparison found. Free them with g_free. */
#pragma once

#include "analyze/compare/comparison.h"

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

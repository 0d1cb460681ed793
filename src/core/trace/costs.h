/* Sums of costs by index, in time that grows with the indices in use and not with all of them. */
#pragma once

#include "core/trace/trace.h"

void rl_instance_cost_add(RlInstanceCost *into, const RlInstanceCost *from);

typedef struct {
    RlInstanceCost *costs;
    RlIndexList used; /* Those with entries. */
} RlSparseCosts;

bool rl_sparse_costs_init(RlSparseCosts *sparse, size_t size, GError **error);
void rl_sparse_costs_clear(RlSparseCosts *sparse);
/* `cost` has entries. */
void rl_sparse_costs_add(RlSparseCosts *sparse, uint32_t index, const RlInstanceCost *cost);
void rl_sparse_costs_reset(RlSparseCosts *sparse);

/* Sparse costs that several workers add to. Set its size, and the rest to zero. */
typedef struct {
    size_t size;
    RlSparseCosts workers[RL_MAX_THREADS];
} RlCostTally;

RlSparseCosts *rl_cost_tally_part(RlCostTally *tally, unsigned worker, GError **error);
/* Moves all costs into one part, and returns that. Reset it to use the tally again. */
RlSparseCosts *rl_cost_tally_merge(RlCostTally *tally, GError **error);
void rl_cost_tally_clear(RlCostTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlCostTally, rl_cost_tally_clear)

/* The instances of all TLASes are numbered in one run. These give the number of a TLAS's first,
 * how many there are, and the TLAS that has a number. */
uint32_t rl_tracer_first_instance(const RlTracer *tracer, uint32_t tlas);
uint32_t rl_tracer_instance_count(const RlTracer *tracer);
uint32_t rl_tracer_instance_tlas(const RlTracer *tracer, uint32_t number);

#include "core/trace/costs.h"

void rl_instance_cost_add(RlInstanceCost *into, const RlInstanceCost *from) {
    into->loops += from->loops;
    into->entries += from->entries;
    into->any_hit_calls += from->any_hit_calls;
    into->any_hit_rejections += from->any_hit_rejections;
}

bool rl_sparse_costs_init(RlSparseCosts *sparse, size_t size, GError **error) {
    *sparse = (RlSparseCosts){rl_try_new(RlInstanceCost, size, "costs", error)};
    sparse->used.indices = sparse->costs ? rl_try_new(uint32_t, size, "costs", error) : NULL;
    if (!sparse->used.indices)
        rl_sparse_costs_clear(sparse);
    return sparse->costs != NULL;
}

void rl_sparse_costs_clear(RlSparseCosts *sparse) {
    g_free(sparse->costs);
    g_free(sparse->used.indices);
    *sparse = (RlSparseCosts){0};
}

void rl_sparse_costs_add(RlSparseCosts *sparse, uint32_t index, const RlInstanceCost *cost) {
    if (sparse->costs[index].entries == 0)
        sparse->used.indices[sparse->used.count++] = index;
    rl_instance_cost_add(&sparse->costs[index], cost);
}

void rl_sparse_costs_reset(RlSparseCosts *sparse) {
    while (sparse->used.count > 0)
        sparse->costs[sparse->used.indices[--sparse->used.count]] = (RlInstanceCost){0};
}

RlSparseCosts *rl_cost_tally_part(RlCostTally *tally, unsigned worker, GError **error) {
    RlSparseCosts *part = &tally->workers[worker];
    return part->costs || rl_sparse_costs_init(part, tally->size, error) ? part : NULL;
}

RlSparseCosts *rl_cost_tally_merge(RlCostTally *tally, GError **error) {
    RlSparseCosts *sum = rl_cost_tally_part(tally, 0, error);
    for (unsigned worker = 1; sum && worker < RL_MAX_THREADS; worker++) {
        RlSparseCosts *part = &tally->workers[worker];
        for (uint32_t i = 0; i < part->used.count; i++)
            rl_sparse_costs_add(sum, part->used.indices[i], &part->costs[part->used.indices[i]]);
        rl_sparse_costs_reset(part);
    }
    return sum;
}

void rl_cost_tally_clear(RlCostTally *tally) {
    for (unsigned worker = 0; worker < RL_MAX_THREADS; worker++)
        rl_sparse_costs_clear(&tally->workers[worker]);
}

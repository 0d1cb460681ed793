/* Puts the structures in the order of what their changes cost. */
#include "analyze/compare/parts.h"
#include "capture/writer/order.h"

static int costliest_first(const void *left, const void *right, void *comparison) {
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const uint32_t *position = i ? right : left;
        const RlStructureChange *row = rl_comparison_structure(comparison, *position);
        keys[i][0] = row->status != RL_STATUS_UNCHANGED;
        keys[i][1] = fabs((double)row->costs[RL_AFTER].loops - (double)row->costs[RL_BEFORE].loops);
        keys[i][2] = fmax(fabs(rl_change_amount(&row->memory)), 0);
    }
    for (int key = 0; key < 3; key++)
        if (keys[0][key] != keys[1][key])
            return RL_ORDER(keys[1][key], keys[0][key]);
    return rl_order_u32(left, right);
}

static void renumber(RlSceneEffect *effect, const uint32_t *positions) {
    RlRises *const both[] = {&effect->loop_rises, &effect->any_hit_rises};
    for (size_t kind = 0; kind < G_N_ELEMENTS(both); kind++)
        for (unsigned i = 0; i < both[kind]->count; i++)
            both[kind]->rises[i].structure = positions[both[kind]->rises[i].structure];
}

bool rl_compare_rank_structures(RlComparison *comparison, GError **error) {
    uint32_t count = comparison->structure_count;
    g_autofree uint32_t *order = rl_try_new(uint32_t, (size_t)count * 2, "a comparison", error);
    RlStructureChange *ranked =
        order ? rl_try_new(RlStructureChange, count, "a comparison", error) : NULL;
    if (!ranked)
        return false;
    uint32_t *positions = order + count;
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, costliest_first, comparison);
    for (uint32_t i = 0; i < count; i++) {
        positions[order[i]] = i;
        ranked[i] = comparison->structures[order[i]];
    }
    g_free(comparison->structures);
    comparison->structures = ranked;
    renumber(&comparison->scene, positions);
    for (guint i = 0; i < comparison->dispatches->len; i++) {
        renumber(&rl_comparison_dispatch(comparison, i)->scene, positions);
        renumber(&rl_comparison_dispatch(comparison, i)->new_view_scene, positions);
    }
    return true;
}

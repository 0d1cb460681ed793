/* Puts the structures in the order of what their changes cost. */
#include "analyze/compare/parts.h"
#include "capture/writer/order.h"

static int costliest_first(const void *left, const void *right) {
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const RlStructureChange *row = i ? right : left;
        keys[i][0] = row->status != RL_STATUS_UNCHANGED;
        keys[i][1] = fabs((double)row->costs[RL_AFTER].loops - (double)row->costs[RL_BEFORE].loops);
        keys[i][2] = fmax(fabs(rl_change_amount(&row->memory)), 0);
    }
    for (int key = 0; key < 3; key++)
        if (keys[0][key] != keys[1][key])
            return keys[0][key] > keys[1][key] ? -1 : 1;
    return 0;
}

static int by_row(const void *left, const void *right, void *comparison) {
    int order = costliest_first(rl_comparison_structure(comparison, *(const uint32_t *)left),
                                rl_comparison_structure(comparison, *(const uint32_t *)right));
    return order ? order : rl_order_u32(left, right);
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
    qsort_r(order, count, sizeof *order, by_row, comparison);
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

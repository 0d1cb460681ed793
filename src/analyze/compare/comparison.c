#include "analyze/compare/parts.h"

const char *rl_change_status_name(RlChangeStatus status) {
    static const char *const names[RL_STATUS_COUNT] = {"unchanged", "changed", "added", "removed",
                                                       "unknown"};
    return names[status];
}

const char *rl_aspect_name(RlAspect aspect) {
    static const char *const names[RL_ASPECT_COUNT] = {"name", "geometry", "instances", "build",
                                                       "memory"};
    return names[aspect];
}

static void clear_dispatch(void *data) {
    RlDispatchChange *dispatch = data;
    g_free(dispatch->title);
    g_free(dispatch->marker);
    g_free(dispatch->old_title);
    g_free(dispatch->incomplete[RL_BEFORE]);
    g_free(dispatch->incomplete[RL_AFTER]);
    for (uint32_t i = 0; i < dispatch->kind_count; i++) {
        g_free(dispatch->kinds[i].names[RL_BEFORE]);
        g_free(dispatch->kinds[i].names[RL_AFTER]);
    }
    g_free(dispatch->kinds);
}

static void keep_greater_rise(RlChange *kept, const RlChange *change) {
    if (rl_change_share(change) > fmax(rl_change_share(kept), 0))
        *kept = *change;
}

static void add_to_group(GHashTable *groups, const RlDispatchChange *row) {
    RlDispatchGroup *group = g_hash_table_lookup(groups, &row->group);
    if (!group) {
        group = g_new0(RlDispatchGroup, 1);
        group->sum = (RlDispatchChange){{RL_NONE, RL_NONE}, row->title, .group = row->group};
        g_hash_table_insert(groups, &group->sum.group, group);
    }
    RlSide side = rl_newest_side(row->indices);
    group->counts[side]++;
    rl_dispatch_change_add(&group->sum, side, row, side);
    if (row->incomplete[side])
        group->sum.incomplete[side] = row->incomplete[side];
    /* The part that the scene affects most stands for all, in naming the cause of a rise. */
    keep_greater_rise(&group->sum.scene.loops_per_ray, &row->scene.loops_per_ray);
    keep_greater_rise(&group->sum.scene.any_hits_per_ray, &row->scene.any_hits_per_ray);
}

static RlComparison *compare(RlAnalysis *before, RlAnalysis *after, bool with_renamed, RlJob *job,
                             GError **error) {
    g_autoptr(RlComparison) comparison = g_new0(RlComparison, 1);
    comparison->dispatches = g_array_new(FALSE, FALSE, sizeof(RlDispatchChange));
    g_array_set_clear_func(comparison->dispatches, clear_dispatch);
    comparison->groups = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    comparison->notes = g_ptr_array_new_with_free_func(g_free);

    g_auto(RlMatching) match = {0};
    if (!rl_compare_set_terms(comparison, (RlAnalysis *[]){before, after}, job, error) ||
        !rl_match_structures(&match, comparison->sides, job, error))
        return NULL;
    if (rl_analysis_capture(before)->damaged || rl_analysis_capture(after)->damaged)
        g_ptr_array_add(comparison->notes,
                        g_strdup("Part of a capture is damaged, which may show as a change."));
    if (!rl_compare_structures(comparison, &match, error) ||
        !rl_compare_dispatches(comparison, &match, with_renamed, job, error) ||
        !rl_compare_scenes(comparison, &match, job, error) ||
        !rl_compare_rank_structures(comparison, error))
        return NULL;
    bool ignores_sites = false;
    for (guint i = 0; i < comparison->dispatches->len; i++) {
        const RlDispatchChange *row = rl_comparison_dispatch(comparison, i);
        ignores_sites |= row->ignores_sites[RL_BEFORE] || row->ignores_sites[RL_AFTER];
        if (row->group)
            add_to_group(comparison->groups, row);
    }
    if (ignores_sites)
        g_ptr_array_add(
            comparison->notes,
            g_strdup("Only one capture has call sites, so rays are split by their "
                     "arguments. A kind may hold only some rays of the site that names it."));
    return g_steal_pointer(&comparison);
}

RlComparison *rl_comparison_new(RlAnalysis *before, RlAnalysis *after, RlJob *job, GError **error) {
    return compare(before, after, false, job, error);
}

RlComparison *rl_comparison_new_with_renamed(RlAnalysis *before, RlAnalysis *after, RlJob *job,
                                             GError **error) {
    return compare(before, after, true, job, error);
}

void rl_comparison_unref(RlComparison *comparison) {
    if (!comparison || !rl_ref_release(&comparison->references))
        return;
    for (RlSide side = 0; side < RL_SIDES; side++)
        rl_analysis_unref(comparison->sides[side]);
    g_free(comparison->structures);
    g_array_unref(comparison->dispatches);
    g_hash_table_unref(comparison->groups);
    g_ptr_array_unref(comparison->notes);
    g_free(comparison);
}

const char *rl_structure_change_name(const RlComparison *comparison,
                                     const RlStructureChange *structure) {
    const char *name = NULL;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        RlTarget target = {structure->is_blas, structure->indices[side]};
        const RlCapture *capture = rl_comparison_capture(comparison, side);
        if (target.index != RL_NONE && rl_capture_structure(capture, target)->name)
            name = rl_capture_structure(capture, target)->name;
    }
    return name;
}

RlChange rl_structure_change_per_ray(const RlComparison *comparison,
                                     const RlStructureChange *structure, bool any_hits) {
    RlChange change = {0};
    for (RlSide side = 0; side < RL_SIDES && comparison->scene.rays; side++) {
        const RlInstanceCost *cost = &structure->costs[side];
        double count = (double)(any_hits ? cost->any_hit_calls : cost->loops);
        if (!structure->contents_unknown[side] && comparison->scene.loops_per_ray.sources[side])
            rl_change_set(&change, side, count / (double)comparison->scene.rays, RL_MODELLED);
    }
    return change;
}

bool rl_hits_fell(const RlChange *hit_share, double rays) {
    double before = rl_change_value(hit_share, RL_BEFORE);
    double after = rl_change_value(hit_share, RL_AFTER), fall = before - after;
    /* Three standard errors, so that the noise of a few random rays is no finding. */
    double mean = (before + after) / 2, noise = 3 * sqrt(2 * mean * (1 - mean) / rays);
    return fall > before * RL_LARGE_FALL_OF_HITS && fall >= 0.01 &&
           (fall > noise || (after == 0 && before >= 0.5));
}

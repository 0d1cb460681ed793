/* The figures of each dispatch, with its own rays on its own scene. */
#include "compare/parts.h"
#include "compare/ray-loops.h"
#include "compare/titles.h"

static bool cameras_differ(const RlCamera *a, const RlCamera *b) {
    bool differ = a->vertical_fov != b->vertical_fov;
    for (int axis = 0; axis < 3; axis++)
        differ |= a->eye[axis] != b->eye[axis] || a->target[axis] != b->target[axis] ||
                  a->up[axis] != b->up[axis];
    return differ && a->vertical_fov > 0 && b->vertical_fov > 0;
}

/* Beside a time of the original shaders, an instrumented one would pass for a change. */
static bool has_comparable_time(const RlComparison *comparison, const RlDispatchChange *row,
                                RlSide side) {
    const RlDispatch *dispatch = rl_dispatch_on(comparison, row, side);
    RlSide other_side = rl_other_side(side);
    if (!dispatch->time_is_instrumented || row->indices[other_side] == RL_NONE)
        return dispatch->gpu_time_ns > 0;
    const RlDispatch *other = rl_dispatch_on(comparison, row, other_side);
    return dispatch->gpu_time_ns > 0 && (other->time_is_instrumented || !other->gpu_time_ns);
}

static void set_side(RlComparison *comparison, RlDispatchChange *row, RlSide side,
                     RlDispatchTotals totals) {
    const RlDispatch *dispatch = rl_dispatch_on(comparison, row, side);
    /* No rays take no loops, whoever counts them. */
    if (totals.rays == 0 && totals.rays_source != RL_UNKNOWN)
        totals.counters_source = comparison->loops.sources[side];
    row->incomplete[side] = rl_why_incomplete(dispatch, &totals);
    rl_change_set(&row->rays, side, (double)totals.rays, totals.rays_source);
    rl_change_set(&row->loops, side, (double)totals.loops, totals.counters_source);
    rl_change_set(&row->loops_per_ray, side, rl_loops_per_ray(&totals), totals.counters_source);
    rl_change_set(&row->any_hit_calls, side, (double)totals.any_hit_calls, totals.any_hits_source);
    rl_change_set(&row->time, side, (double)dispatch->gpu_time_ns,
                  has_comparable_time(comparison, row, side) ? RL_MEASURED : RL_UNKNOWN);
    comparison->loops.values[side] += rl_change_value(&row->loops, side);
}

static bool count_row(RlComparison *comparison, RlDispatchChange *row, RlJob *job, GError **error) {
    RlDispatchTotals totals[RL_SIDES] = {0};
    bool both_modelled = true, any_replayed = false;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        if (row->indices[side] != RL_NONE &&
            !rl_dispatch_totals(comparison->sides[side], row->indices[side], comparison->counters,
                                &totals[side], job, error))
            return false;
        both_modelled &= totals[side].replayed && totals[side].any_hits_source == RL_MODELLED;
        any_replayed |= totals[side].rays_without_shader_calls > 0;
    }
    for (RlSide side = 0; side < RL_SIDES; side++) {
        /* Simulated shaders and a replay are both modelled, but do not count alike. */
        if (both_modelled && any_replayed)
            totals[side].any_hit_calls = totals[side].replayed_any_hit_calls;
        if (row->indices[side] != RL_NONE)
            set_side(comparison, row, side, totals[side]);
    }
    return true;
}

static void add_row(RlComparison *comparison, uint32_t before, uint32_t after, const char *title) {
    RlDispatchChange row = {{before, after}, g_strdup(title)};
    row.marker = rl_dispatch_marker(rl_dispatch_on(comparison, &row, rl_newest_side(row.indices)));
    row.camera_moved = before != RL_NONE && after != RL_NONE &&
                       cameras_differ(&rl_dispatch_on(comparison, &row, RL_BEFORE)->camera,
                                      &rl_dispatch_on(comparison, &row, RL_AFTER)->camera);
    g_array_append_val(comparison->dispatches, row);
}

bool rl_compare_dispatches(RlComparison *comparison, const RlMatching *match, RlJob *job,
                           GError **error) {
    const RlPairing *pairing = &match->dispatches;
    g_auto(GStrv) old_titles = rl_dispatch_titles(rl_comparison_capture(comparison, RL_BEFORE));
    g_auto(GStrv) new_titles = rl_dispatch_titles(rl_comparison_capture(comparison, RL_AFTER));
    for (uint32_t i = 0; i < pairing->counts[RL_AFTER]; i++)
        add_row(comparison, pairing->partners[RL_AFTER][i], i, new_titles[i]);
    for (uint32_t i = 0; i < pairing->counts[RL_BEFORE]; i++)
        if (pairing->partners[RL_BEFORE][i] == RL_NONE)
            add_row(comparison, i, RL_NONE, old_titles[i]);

    RlProvenance source = comparison->counters == RL_COUNTERS_BEST ? RL_MEASURED : RL_MODELLED;
    for (RlSide side = 0; side < RL_SIDES; side++)
        rl_change_set(&comparison->loops, side, pairing->counts[side] ? 0 : NAN, source);
    for (guint i = 0; i < comparison->dispatches->len; i++)
        if (!count_row(comparison, rl_comparison_dispatch(comparison, i), job, error))
            return false;
    /* A dispatch of unknown loops has made its side's sum NaN. */
    for (RlSide side = 0; side < RL_SIDES; side++)
        rl_change_set(&comparison->loops, side, comparison->loops.values[side], source);
    return true;
}

/* Tells a change of content from a change of rays, and finds the structures behind it. */
#include "advisor/views.h"
#include "analysis/breakdown.h"
#include "base/order.h"
#include "compare/parts.h"
#include "compare/rerun.h"

/* A rise below this share of the greatest is not worth naming. */
static const double least_share = 0.1;

typedef struct {
    RlComparison *comparison;
    const uint32_t *tlases[RL_SIDES]; /* For each old TLAS, the one to trace on that side. */
    RlRerun totals[RL_SIDES];
    bool rejected; /* By the last dispatch, on the new scene. */
    RlJob *job;
} Replaying;

static double per_ray(uint64_t count, uint64_t rays) {
    return rays ? (double)count / (double)rays : NAN;
}

static RlSceneEffect effect_of(const RlRerun runs[RL_SIDES]) {
    RlSceneEffect effect = {runs[RL_BEFORE].rays};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        rl_change_set(&effect.loops_per_ray, side, per_ray(runs[side].loops, effect.rays),
                      RL_MODELLED);
        rl_change_set(&effect.any_hits_per_ray, side,
                      per_ray(runs[side].any_hit_calls, effect.rays), RL_MODELLED);
    }
    return effect;
}

static RlInstanceCost cost_in(const RlComparison *comparison, const RlRerun runs[RL_SIDES],
                              const RlStructureChange *row, RlSide side) {
    if (row->indices[side] == RL_NONE)
        return (RlInstanceCost){0};
    uint32_t first = row->is_blas ? 0 : rl_comparison_capture(comparison, side)->blas_count;
    return runs[side].structures[first + row->indices[side]];
}

/* An untouched structure can only cost more because of another, and a TLAS has changed whenever
 * any of its instances has. */
static int suspicion(const RlStructureChange *row) {
    bool touched = row->fate == RL_FATE_ADDED || row->aspects & ~(1U << RL_ASPECT_NAME);
    return touched ? 1 + row->is_blas : 0;
}

static bool is_likelier(const RlComparison *comparison, const RlRise *a, const RlRise *b) {
    int order = suspicion(rl_comparison_structure(comparison, a->structure)) -
                suspicion(rl_comparison_structure(comparison, b->structure));
    return order ? order > 0 : rl_change_amount(&a->per_ray) > rl_change_amount(&b->per_ray);
}

/* Without `runs`, of all the old rays. */
static RlRise rise_of(const RlComparison *comparison, const RlRerun *runs, bool any_hits,
                      uint32_t structure) {
    const RlStructureChange *row = rl_comparison_structure(comparison, structure);
    uint64_t rays = runs ? runs->rays : comparison->scene.rays;
    RlRise rise = {structure};
    for (RlSide side = 0; side < RL_SIDES; side++) {
        RlInstanceCost cost = runs ? cost_in(comparison, runs, row, side) : row->costs[side];
        rl_change_set(&rise.per_ray, side,
                      per_ray(any_hits ? cost.any_hit_calls : cost.loops, rays), RL_MODELLED);
    }
    return rise;
}

static RlRises find_rises(const RlComparison *comparison, const RlRerun *runs, bool any_hits) {
    double greatest = 0;
    for (uint32_t i = 0; i < comparison->structure_count; i++) {
        RlRise rise = rise_of(comparison, runs, any_hits, i);
        greatest = fmax(greatest, rl_change_amount(&rise.per_ray));
    }
    RlRises found = {0};
    for (uint32_t i = 0; greatest > 0 && i < comparison->structure_count; i++) {
        RlRise rise = rise_of(comparison, runs, any_hits, i);
        if (rl_change_amount(&rise.per_ray) < greatest * least_share)
            continue;
        unsigned place = found.count;
        for (; place > 0 && is_likelier(comparison, &rise, &found.rises[place - 1]); place--)
            if (place < RL_MAX_SUSPECTS)
                found.rises[place] = found.rises[place - 1];
        if (place < RL_MAX_SUSPECTS)
            found.rises[place] = rise;
        found.count = MIN(found.count + 1, RL_MAX_SUSPECTS);
    }
    return found;
}

/* `row` is NULL for sampled views. */
static bool replay_old_rays(Replaying *replaying, const RlDispatch *dispatch, RlDispatchChange *row,
                            GError **error) {
    RlComparison *comparison = replaying->comparison;
    RlRerun runs[RL_SIDES] = {0};
    bool done = true;
    for (RlSide side = 0; done && side < RL_SIDES; side++)
        done =
            rl_rerun(dispatch, rl_analysis_tracer(comparison->sides[side]), replaying->tlases[side],
                     RL_REJECT_AS_MANY, &runs[side], replaying->job, error);
    for (RlSide side = 0; done && side < RL_SIDES; side++) {
        replaying->totals[side].rays += runs[side].rays;
        replaying->totals[side].loops += runs[side].loops;
        replaying->totals[side].any_hit_calls += runs[side].any_hit_calls;
        for (guint i = 0; i < comparison->structure_count; i++) {
            RlStructureChange *structure = rl_comparison_structure(comparison, i);
            RlInstanceCost cost = cost_in(comparison, runs, structure, side);
            rl_instance_cost_add(&structure->costs[side], &cost);
        }
    }
    if (done && row) {
        replaying->rejected = runs[RL_AFTER].rejected;
        row->scene = effect_of(runs);
        row->loop_rises = find_rises(comparison, runs, false);
        row->any_hit_rises = find_rises(comparison, runs, true);
    }
    for (RlSide side = 0; side < RL_SIDES; side++)
        rl_rerun_clear(&runs[side]);
    return done;
}

/* One side's rays on the new scene. Rejections depend on the scene that they were recorded in, so
 * they would show the same rays as different. */
static bool measure_view(const Replaying *replaying, RlDispatchChange *row, RlSide side,
                         GError **error) {
    if (side == RL_BEFORE && !replaying->rejected) {
        rl_change_set(&row->view, side, rl_change_value(&row->scene.loops_per_ray, RL_AFTER),
                      RL_MODELLED);
        return true;
    }
    g_auto(RlRerun) run = {0};
    if (!rl_rerun(rl_dispatch_on(replaying->comparison, row, side),
                  rl_analysis_tracer(replaying->comparison->sides[RL_AFTER]),
                  side == RL_BEFORE ? replaying->tlases[RL_AFTER] : NULL, RL_REJECT_NONE, &run,
                  replaying->job, error))
        return false;
    rl_change_set(&row->view, side, per_ray(run.loops, run.rays), RL_MODELLED);
    return true;
}

static bool replay_dispatch(Replaying *replaying, RlDispatchChange *row, GError **error) {
    if (!(rl_change_value(&row->rays, RL_BEFORE) > 0))
        return true;
    if (!replay_old_rays(replaying, rl_dispatch_on(replaying->comparison, row, RL_BEFORE), row,
                         error))
        return false;
    return !(rl_change_value(&row->rays, RL_AFTER) > 0) ||
           (measure_view(replaying, row, RL_BEFORE, error) &&
            measure_view(replaying, row, RL_AFTER, error));
}

static bool replay_views(Replaying *replaying, GError **error) {
    RlComparison *comparison = replaying->comparison;
    g_autoptr(RlCapture) viewed = rl_capture_with_sampled_views(
        rl_comparison_capture(comparison, RL_BEFORE), replaying->job, error);
    if (!viewed ||
        !replay_old_rays(replaying, &viewed->dispatches[viewed->dispatch_count - 1], NULL, error))
        return false;
    comparison->sampled_views = replaying->totals->rays > 0;
    if (comparison->sampled_views)
        g_ptr_array_add(comparison->notes,
                        g_strdup("There are no old rays to replay, so the cost of the scene's "
                                 "changes comes from a seeded sample of views."));
    return true;
}

static int costliest_first(const void *left, const void *right) {
    double keys[2][3];
    for (int i = 0; i < 2; i++) {
        const RlStructureChange *row = i ? right : left;
        keys[i][0] = row->fate != RL_FATE_UNCHANGED;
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

static void renumber(RlRises *rises, const uint32_t *positions) {
    for (unsigned i = 0; i < rises->count; i++)
        rises->rises[i].structure = positions[rises->rises[i].structure];
}

static bool rank_structures(RlComparison *comparison, GError **error) {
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
    for (guint i = 0; i < comparison->dispatches->len; i++) {
        renumber(&rl_comparison_dispatch(comparison, i)->loop_rises, positions);
        renumber(&rl_comparison_dispatch(comparison, i)->any_hit_rises, positions);
    }
    return true;
}

bool rl_compare_scenes(RlComparison *comparison, const RlMatching *match, RlJob *job,
                       GError **error) {
    const RlPairing *tlases = &match->tlases.pairing;
    const uint32_t *counterparts = match->tlas_counterparts[RL_BEFORE];
    g_autofree uint32_t *kept = rl_try_new(uint32_t, tlases->counts[RL_BEFORE], "TLASes", error);
    if (!kept)
        return false;
    for (uint32_t i = 0; i < tlases->counts[RL_BEFORE]; i++)
        kept[i] = counterparts[i] == RL_NONE ? RL_NONE : i;
    Replaying replaying = {comparison, {kept, counterparts}, .job = job};
    for (guint i = 0; i < comparison->dispatches->len; i++)
        if (!replay_dispatch(&replaying, rl_comparison_dispatch(comparison, i), error))
            return false;
    if (replaying.totals->rays == 0 && !replay_views(&replaying, error))
        return false;
    comparison->scene = effect_of(replaying.totals);
    if (!rank_structures(comparison, error))
        return false;
    comparison->loop_rises = find_rises(comparison, NULL, false);
    return true;
}

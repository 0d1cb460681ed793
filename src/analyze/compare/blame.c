/* Names the objects behind a failure. */
#include "analyze/compare/change-text.h"
#include "analyze/compare/check-parts.h"
#include "analyze/frame/names.h"

static void blame_structure(const RlCheck *check, RlCheckResult *result, uint32_t position,
                            const char *what, const RlChange *change, RlUnit unit) {
    const RlStructureChange *structure = rl_comparison_structure(check->comparison, position);
    g_autofree char *figures = rl_change_text(change, unit);
    g_autofree char *status = rl_structure_change_text(structure);
    RlContributor contributor = {
        .title = rl_structure_change_title(check->comparison, structure),
        .evidence = g_strdup_printf("%s %s, %s; %s", what, figures,
                                    rl_provenance_name(rl_change_source(change)), status)};
    for (RlSide side = 0; side < RL_SIDES; side++)
        contributor.blases[side] = structure->is_blas ? structure->indices[side] : RL_NONE;
    rl_check_add_contributor(result, contributor);
}

void rl_check_blame_scene(const RlCheck *check, RlCheckResult *result, const RlSceneEffect *effect,
                          bool of_any_hits) {
    if (!result)
        return;
    rl_check_set_cause(result, RL_CAUSE_SCENE);
    const RlRises *rises = of_any_hits ? &effect->any_hit_rises : &effect->loop_rises;
    g_autofree char *label = g_strconcat(of_any_hits ? "any-hit calls" : "loops", " per ray",
                                         result->subject ? " of " : NULL, result->subject, NULL);
    for (unsigned i = 0; i < rises->count; i++)
        blame_structure(check, result, rises->rises[i].structure, label, &rises->rises[i].per_ray,
                        RL_UNIT_PER_RAY);
}

void rl_check_blame_rise(const RlCheck *check, RlCheckResult *result,
                         const RlDispatchChange *dispatch, bool of_any_hits) {
    if (!result)
        return;
    const RlSceneEffect *effect = &dispatch->scene;
    double rays[RL_SIDES] = {dispatch->rays.values[RL_BEFORE], dispatch->rays.values[RL_AFTER]};
    double count = rays[RL_AFTER] / rays[RL_BEFORE] - 1;
    double scene =
        rl_change_share(of_any_hits ? &effect->any_hits_per_ray : &effect->loops_per_ray);
    double view = rl_change_share(of_any_hits ? &dispatch->view_any_hits : &dispatch->view);
    double rise = rl_change_share(of_any_hits ? &dispatch->any_hit_calls : &dispatch->loops);
    if (dispatch->group)
        view = (1 + rise) / (1 + count) / (1 + fmax(scene, 0)) - 1;
    double most = fmax(fmax(scene, view), count);
    /* A part that is small beside the whole rise is not its cause. */
    if (!(most > 0 && log1p(most) >= log1p(fmin(rise, 1)) / 4))
        rl_check_set_cause(result, RL_CAUSE_RECORDED_COUNTS);
    else if (most == scene)
        rl_check_blame_scene(check, result, effect, of_any_hits);
    else
        rl_check_set_cause(result, most == count ? RL_CAUSE_MORE_RAYS : RL_CAUSE_OTHER_RAYS);
    if (!of_any_hits && !dispatch->group && rl_dispatch_change_factors(dispatch) > 1)
        result->remark = rl_dispatch_change_cause(dispatch);
}

void rl_greatest_add(RlGreatest *greatest, uint32_t item, double amount) {
    for (unsigned place = RL_MAX_CONTRIBUTORS; place-- > 0 && amount > greatest->amounts[place];) {
        if (place + 1 < RL_MAX_CONTRIBUTORS) {
            greatest->items[place + 1] = greatest->items[place];
            greatest->amounts[place + 1] = greatest->amounts[place];
        }
        greatest->items[place] = item;
        greatest->amounts[place] = amount;
    }
}

/* Not if it is small beside the first. */
static bool is_worth_naming(const RlGreatest *greatest, unsigned place) {
    return place < RL_MAX_CONTRIBUTORS && greatest->amounts[place] > greatest->amounts[0] / 10;
}

void rl_check_blame_growth(const RlCheck *check, RlCheckResult *result) {
    rl_check_set_cause(result, RL_CAUSE_SCENE);
    const RlStructureChange *structures = check->comparison->structures;
    RlGreatest growth = {0};
    for (uint32_t i = 0; i < check->comparison->structure_count; i++)
        rl_greatest_add(&growth, i, rl_change_amount(&structures[i].memory));
    for (unsigned i = 0; is_worth_naming(&growth, i); i++)
        blame_structure(check, result, growth.items[i], "memory",
                        &structures[growth.items[i]].memory, RL_UNIT_BYTES);
}

void rl_check_blame_greatest(const RlCheck *check, RlCheckResult *result,
                             const RlGreatest *greatest, RlUnit unit, const char *what) {
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    for (unsigned i = 0; is_worth_naming(greatest, i); i++) {
        uint32_t blas = greatest->items[i];
        RlShortText amount = rl_unit_text(unit, greatest->amounts[i]);
        rl_check_add_contributor(
            result,
            (RlContributor){{RL_NONE, blas},
                            rl_numbered_name("BLAS", blas, capture->blases[blas]->base.name),
                            g_strconcat(amount.text, " ", what, NULL)});
    }
}

void rl_check_blame_dispatches(const RlCheck *check, RlCheckResult *result,
                               const RlGreatest *greatest) {
    for (unsigned i = 0; is_worth_naming(greatest, i); i++) {
        const RlDispatchChange *row = rl_comparison_dispatch(check->comparison, greatest->items[i]);
        g_autofree char *rays =
            rl_text_counted((uint64_t)row->rays.values[RL_AFTER], "ray", "rays");
        rl_check_add_contributor(
            result,
            (RlContributor){{RL_NONE, RL_NONE},
                            g_strdup(row->title),
                            g_strdup_printf("%s take %s loops, %s", rays,
                                            rl_unit_text(RL_UNIT_COUNT, greatest->amounts[i]).text,
                                            rl_provenance_name(row->loops.sources[RL_AFTER]))});
    }
}

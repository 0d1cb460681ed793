/* Names the objects behind a failure. */
#include "analysis/names.h"
#include "compare/check-parts.h"
#include "compare/describe.h"

static void blame_structure(const RlCheck *check, RlCheckResult *result, uint32_t position,
                            const char *what, const RlChange *change, RlUnit unit) {
    const RlStructureChange *structure = rl_comparison_structure(check->comparison, position);
    g_autofree char *figures = rl_change_text(change, unit);
    g_autofree char *fate = rl_structure_change_text(structure);
    RlSuspect suspect = {.title = rl_structure_change_title(check->comparison, structure),
                         .evidence =
                             g_strdup_printf("%s %s, %s; %s", what, figures,
                                             rl_provenance_name(rl_change_source(change)), fate)};
    for (RlSide side = 0; side < RL_SIDES; side++)
        suspect.blases[side] = structure->is_blas ? structure->indices[side] : RL_NONE;
    rl_check_add_suspect(result, suspect);
}

void rl_check_blame_rises(const RlCheck *check, RlCheckResult *result, const RlRises *rises,
                          const char *what) {
    g_autofree char *label = g_strconcat(what, " per ray", NULL);
    for (unsigned i = 0; i < rises->count; i++)
        blame_structure(check, result, rises->rises[i].structure, label, &rises->rises[i].per_ray,
                        RL_UNIT_PER_RAY);
}

void rl_greatest_add(RlGreatest *greatest, uint32_t item, double amount) {
    for (unsigned place = RL_MAX_SUSPECTS; place-- > 0 && amount > greatest->amounts[place];) {
        if (place + 1 < RL_MAX_SUSPECTS) {
            greatest->items[place + 1] = greatest->items[place];
            greatest->amounts[place + 1] = greatest->amounts[place];
        }
        greatest->items[place] = item;
        greatest->amounts[place] = amount;
    }
}

/* Not if it is small beside the first. */
static bool is_worth_naming(const RlGreatest *greatest, unsigned place) {
    return place < RL_MAX_SUSPECTS && greatest->amounts[place] > greatest->amounts[0] / 10;
}

void rl_check_blame_growth(const RlCheck *check, RlCheckResult *result) {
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
        rl_check_add_suspect(
            result, (RlSuspect){{RL_NONE, blas},
                                rl_numbered_name("BLAS", blas, capture->blases[blas]->base.name),
                                g_strconcat(amount.text, " ", what, NULL)});
    }
}

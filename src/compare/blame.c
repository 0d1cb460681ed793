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

/* The positions of the few greatest amounts, leaving out any that is small beside the first. It
 * spoils `amounts`. */
static unsigned take_greatest(double *amounts, uint32_t count, uint32_t found[RL_MAX_SUSPECTS],
                              double values[RL_MAX_SUSPECTS]) {
    for (unsigned taken = 0; taken < RL_MAX_SUSPECTS; taken++) {
        found[taken] = RL_NONE;
        values[taken] = taken ? values[0] / 10 : 0;
        for (uint32_t i = 0; i < count; i++)
            if (amounts[i] > values[taken]) {
                values[taken] = amounts[i];
                found[taken] = i;
            }
        if (found[taken] == RL_NONE)
            return taken;
        amounts[found[taken]] = 0;
    }
    return RL_MAX_SUSPECTS;
}

void rl_check_blame_growth(const RlCheck *check, RlCheckResult *result) {
    guint count = check->comparison->structures->len;
    g_autofree double *growth = g_new(double, count + 1);
    for (guint i = 0; i < count; i++)
        growth[i] = rl_change_amount(&rl_comparison_structure(check->comparison, i)->memory);
    uint32_t found[RL_MAX_SUSPECTS];
    double values[RL_MAX_SUSPECTS];
    for (unsigned i = 0, taken = take_greatest(growth, count, found, values); i < taken; i++)
        blame_structure(check, result, found[i], "memory",
                        &rl_comparison_structure(check->comparison, found[i])->memory,
                        RL_UNIT_BYTES);
}

void rl_check_blame_largest(const RlCheck *check, RlCheckResult *result, double *amounts,
                            RlUnit unit, const char *what) {
    const RlCapture *capture = rl_analysis_capture(check->analysis);
    uint32_t found[RL_MAX_SUSPECTS];
    double values[RL_MAX_SUSPECTS];
    unsigned taken = take_greatest(amounts, capture->blas_count, found, values);
    for (unsigned i = 0; i < taken; i++)
        rl_check_add_suspect(
            result,
            (RlSuspect){{RL_NONE, found[i]},
                        rl_numbered_name("BLAS", found[i], capture->blases[found[i]]->base.name),
                        g_strconcat(rl_unit_text(unit, values[i]).text, " ", what, NULL)});
    g_free(amounts);
}

#include "analyze/compare/change-text.h"

#include "analyze/frame/names.h"

static const double least_notable_share = 0.005;

char *rl_structure_change_title(const RlComparison *comparison,
                                const RlStructureChange *structure) {
    return rl_numbered_name(structure->is_blas ? "BLAS" : "TLAS",
                            structure->indices[rl_newest_side(structure->indices)],
                            rl_structure_change_name(comparison, structure));
}

char *rl_structure_change_text(const RlStructureChange *structure) {
    GString *text = g_string_new(rl_change_status_name(structure->status));
    const char *separator = ": ";
    for (RlAspect aspect = 0; aspect < RL_ASPECT_COUNT; aspect++)
        if (structure->aspects >> aspect & 1) {
            g_string_append_printf(text, "%s%s", separator, rl_aspect_name(aspect));
            separator = ", ";
        }
    return g_string_free(text, FALSE);
}

char *rl_dispatch_change_headline(const RlDispatchChange *dispatch) {
    if (dispatch->indices[RL_BEFORE] == RL_NONE || dispatch->indices[RL_AFTER] == RL_NONE)
        return g_strconcat(dispatch->title,
                           dispatch->indices[RL_AFTER] == RL_NONE ? ": removed" : ": added", NULL);
    double share = rl_change_share(&dispatch->loops);
    bool incomplete = dispatch->incomplete[RL_BEFORE] || dispatch->incomplete[RL_AFTER];
    return g_strdup_printf("%s: loops %s%s", dispatch->title,
                           share == 0 ? "unchanged" : rl_share_text(share).text,
                           rl_dispatch_hits_fell(dispatch) ? ", but far fewer rays hit"
                           : incomplete && !isnan(share)   ? ", as far as they are counted"
                                                           : "");
}

static bool is_notable(const RlChange *change) {
    double share = rl_change_share(change);
    return isfinite(share) && fabs(share) >= least_notable_share;
}

unsigned rl_dispatch_change_factors(const RlDispatchChange *dispatch) {
    return (unsigned)(is_notable(&dispatch->scene.loops_per_ray) + is_notable(&dispatch->view) +
                      is_notable(&dispatch->rays));
}

char *rl_dispatch_change_cause(const RlDispatchChange *dispatch) {
    const struct {
        const RlChange *change;
        const char *cause;
    } parts[] = {
        {&dispatch->scene.loops_per_ray, "changes to the scene"},
        {&dispatch->view,
         dispatch->camera_moved ? "the move of the camera" : "different rays, as from a new view"},
        {&dispatch->rays, "the number of rays"},
    };
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts) && dispatch->indices[RL_AFTER] != RL_NONE; i++) {
        double share = rl_change_share(parts[i].change);
        if (is_notable(parts[i].change))
            g_string_append_printf(text, "%s%s from %s", text->len ? "; " : "Loops, as modelled: ",
                                   rl_share_text(share).text, parts[i].cause);
    }
    if (text->len)
        g_string_append_c(text, '.');
    if (rl_dispatch_hits_fell(dispatch))
        g_string_append_printf(
            text,
            "%sThe share of rays that hit fell from %s to %s, so less work is no improvement.",
            text->len ? " " : "", rl_text_percent(dispatch->hit_share.values[RL_BEFORE]).text,
            rl_text_percent(dispatch->hit_share.values[RL_AFTER]).text);
    return g_string_free(text, text->len == 0);
}

uint32_t rl_comparison_main_dispatch(const RlComparison *comparison) {
    uint32_t chosen = comparison->dispatches->len ? 0 : RL_NONE;
    double greatest = 0;
    for (guint i = 0; i < comparison->dispatches->len; i++) {
        double amount = fabs(rl_change_amount(&rl_comparison_dispatch(comparison, i)->loops));
        if (amount > greatest) {
            greatest = amount;
            chosen = i;
        }
    }
    return chosen;
}

#include "compare/describe.h"

#include "analysis/names.h"

static const double least_notable_share = 0.005;

char *rl_structure_change_title(const RlComparison *comparison,
                                const RlStructureChange *structure) {
    return rl_numbered_name(structure->is_blas ? "BLAS" : "TLAS",
                            structure->indices[rl_newest_side(structure->indices)],
                            rl_structure_change_name(comparison, structure));
}

char *rl_structure_change_text(const RlStructureChange *structure) {
    GString *text = g_string_new(rl_fate_name(structure->fate));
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

static RlProperty *add_change(RlProperties *properties, const char *label, const RlChange *change,
                              RlUnit unit) {
    g_autofree char *text = rl_change_text(change, unit);
    RlProperty *row = rl_properties_add(properties, label, text);
    if (change->sources[RL_BEFORE] && change->sources[RL_AFTER])
        row->source = rl_change_source(change);
    else
        row->source = rl_provenance_join(change->sources[RL_BEFORE], change->sources[RL_AFTER]);
    return row;
}

static void add_counts(RlProperties *properties, const char *label, uint64_t before,
                       uint64_t after) {
    RlChange change = {{(double)before, (double)after}, {RL_MEASURED, RL_MEASURED}};
    add_change(properties, label, &change, RL_UNIT_COUNT)->source = RL_UNKNOWN;
}

static void add_scene_loops(RlProperties *properties, const char *label,
                            const RlSceneEffect *effect) {
    add_change(properties, label, &effect->loops_per_ray, RL_UNIT_PER_RAY)->tooltip =
        "Loops per ray of the old rays, on the old scene and on the new one. A move of the camera "
        "plays no part in it.";
}

RlProperties *rl_describe_comparison(const RlComparison *comparison) {
    RlProperties *properties = rl_properties_new();
    rl_properties_section(properties, "Cost");
    add_change(properties, "Loop count", &comparison->loops, RL_UNIT_COUNT);
    add_scene_loops(properties, "Per ray, scene alone", &comparison->scene);
    add_change(properties, "Rays that hit", &comparison->hit_share, RL_UNIT_SHARE);
    add_change(properties, "Memory", &comparison->memory, RL_UNIT_BYTES);

    rl_properties_section(properties, "Contents");
    add_counts(properties, "BLASes", comparison->blases[RL_BEFORE], comparison->blases[RL_AFTER]);
    add_counts(properties, "Instances", comparison->instances[RL_BEFORE],
               comparison->instances[RL_AFTER]);
    g_autoptr(GString) fates = g_string_new(NULL);
    for (RlFate fate = RL_FATE_CHANGED; fate < RL_FATE_COUNT; fate++)
        if (comparison->fates[fate])
            g_string_append_printf(fates, "%s%s %s", fates->len ? ", " : "",
                                   rl_text_count(comparison->fates[fate]).text, rl_fate_name(fate));
    rl_properties_add(properties, "Structures", fates->len ? fates->str : "none changed");
    return properties;
}

static void add_rises(RlProperties *properties, const RlComparison *comparison,
                      const RlRises *rises, RlSide linked) {
    for (unsigned i = 0; i < rises->count; i++) {
        const RlRise *rise = &rises->rises[i];
        const RlStructureChange *structure = rl_comparison_structure(comparison, rise->structure);
        g_autofree char *title = rl_structure_change_title(comparison, structure);
        RlProperty *row = add_change(properties, title, &rise->per_ray, RL_UNIT_PER_RAY);
        RlTarget target = {structure->is_blas, structure->indices[linked]};
        row->tooltip = "Loops that the old rays spend in it, for each ray";
        row->is_link = target.index != RL_NONE;
        row->link = rl_location_structure(target);
    }
}

static void add_time(RlProperties *properties, const RlComparison *comparison,
                     const RlChange *time) {
    RlProperty *row = add_change(properties, "GPU time", time, RL_UNIT_NANOSECONDS);
    if (!comparison->unreliable_times || row->source == RL_UNKNOWN)
        return;
    g_autofree char *text = g_strconcat(row->value, "; unreliable, from a software driver", NULL);
    row->value = rl_properties_keep(properties, text);
}

RlProperties *rl_describe_dispatch_change(const RlComparison *comparison,
                                          const RlDispatchChange *dispatch, RlSide linked) {
    RlProperties *properties = rl_properties_new();
    rl_properties_section(properties, "Work");
    add_change(properties, "Loop count", &dispatch->loops, RL_UNIT_COUNT);
    add_change(properties, "Rays", &dispatch->rays, RL_UNIT_COUNT);
    add_change(properties, "Rays that hit", &dispatch->hit_share, RL_UNIT_SHARE);
    add_change(properties, "Loops per ray", &dispatch->loops_per_ray, RL_UNIT_PER_RAY);
    add_change(properties, "Any-hit calls", &dispatch->any_hit_calls, RL_UNIT_COUNT);
    add_time(properties, comparison, &dispatch->time);
    for (RlSide side = 0; side < RL_SIDES; side++)
        if (dispatch->incomplete[side])
            rl_properties_add(properties,
                              side == RL_AFTER ? "Incomplete after" : "Incomplete before",
                              dispatch->incomplete[side]);
    if (dispatch->indices[RL_BEFORE] == RL_NONE || dispatch->indices[RL_AFTER] == RL_NONE)
        return properties;

    rl_properties_section(properties, "Loops per ray, by cause");
    add_scene_loops(properties, "Scene alone", &dispatch->scene);
    add_change(properties, dispatch->camera_moved ? "Camera move alone" : "Rays alone",
               &dispatch->view, RL_UNIT_PER_RAY)
        ->tooltip = "The old rays and the new ones, both on the new scene. A move of the camera, "
                    "other ray flags and rays that start from other hits show here.";
    add_rises(properties, comparison, &dispatch->scene.loop_rises, linked);
    return properties;
}

#include "present/describe/comparison.h"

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
    g_autoptr(GString) statuses = g_string_new(NULL);
    for (RlChangeStatus status = RL_STATUS_CHANGED; status < RL_STATUS_COUNT; status++)
        if (comparison->statuses[status])
            g_string_append_printf(statuses, "%s%s %s", statuses->len ? ", " : "",
                                   rl_text_count(comparison->statuses[status]).text,
                                   rl_change_status_name(status));
    rl_properties_add(properties, "Structures", statuses->len ? statuses->str : "none changed");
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

/* Puts two captures on equal terms: a driver's tree or counter is only compared with another. */
#include "analyze/compare/parts.h"
#include "core/model/objects.h"

bool rl_compare_has_measured_memory(RlAnalysis *const sides[RL_SIDES]) {
    bool any = false;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        const RlScene *scene = rl_analysis_scene(sides[side]);
        for (uint32_t i = 0; i < scene->capture->blas_count + scene->capture->tlas_count; i++) {
            RlTarget target = rl_capture_target(scene->capture, i);
            if (!rl_capture_is_live(scene->capture, target))
                continue;
            RlProvenance source = rl_structure_memory(scene->capture, scene, target).source;
            if (source == RL_MODELLED)
                return false;
            any |= source == RL_MEASURED;
        }
    }
    return any;
}

/* With NULL, whether they are all a driver's. A tree with no nodes is anybody's, but a
 * capture without any driver's tree is ours. */
static bool trees_are_for(const RlScene *scene, const RlHardware *hardware) {
    bool any_stored = false;
    for (uint32_t i = 0; i < scene->capture->blas_count + scene->capture->tlas_count; i++) {
        RlTarget target = rl_capture_target(scene->capture, i);
        const RlTree *tree = rl_scene_tree(scene, target);
        bool is_stored = tree == rl_capture_structure(scene->capture, target)->driver_tree;
        bool fits = hardware ? !is_stored && tree->hardware == hardware
                             : rl_tree_source(scene, target) == RL_MEASURED;
        if (!fits && tree->node_count > 0)
            return false;
        any_stored |= is_stored;
    }
    return hardware || any_stored;
}

static const RlHardware *common_hardware(RlAnalysis *const given[RL_SIDES]) {
    const RlScene *before = rl_analysis_scene(given[RL_BEFORE]);
    const RlScene *after = rl_analysis_scene(given[RL_AFTER]);
    if (before->hardware || after->hardware)
        return after->hardware ? after->hardware : before->hardware;
    bool drivers = trees_are_for(before, NULL) && trees_are_for(after, NULL) &&
                   rl_compare_has_measured_memory(given);
    return drivers ? NULL : rl_hardware_default();
}

static RlAnalysis *remodel(RlAnalysis *given, const RlHardware *hardware, RlJob *job,
                           GError **error) {
    if (trees_are_for(rl_analysis_scene(given), hardware))
        return rl_analysis_ref(given);
    g_autoptr(RlScene) scene = rl_scene_build(rl_analysis_capture(given), hardware, job, error);
    g_autoptr(RlTracer) tracer =
        scene ? rl_tracer_derive(rl_analysis_tracer(given), scene, job, error) : NULL;
    return tracer ? rl_analysis_new_for_tracer(tracer) : NULL;
}

static bool choose_counters(RlComparison *comparison, RlJob *job, GError **error) {
    bool all_measured = true, any_measured = false;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        const RlScene *scene = rl_analysis_scene(comparison->sides[side]);
        for (uint32_t i = 0; i < scene->capture->dispatch_count; i++) {
            const RlDispatch *dispatch = &scene->capture->dispatches[i];
            const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, job, error);
            if (!ray_totals)
                return false;
            bool measured = ray_totals->has_counters && !dispatch->counters_are_modelled;
            any_measured |= measured;
            all_measured &= !scene->hardware && (measured || ray_totals->rays == 0);
        }
    }
    comparison->counters = all_measured && any_measured ? RL_COUNTERS_BEST : RL_COUNTERS_REPLAYED;
    if (any_measured && !all_measured)
        g_ptr_array_add(comparison->notes,
                        g_strdup("Measured loop counts are set aside, and both sides replayed."));
    return true;
}

static void note_machines(RlComparison *comparison) {
    const RlSystemInfo *before = &rl_comparison_capture(comparison, RL_BEFORE)->system;
    const RlSystemInfo *after = &rl_comparison_capture(comparison, RL_AFTER)->system;
    if (!before->simulated && !after->simulated && before->gpu_name && after->gpu_name &&
        (g_strcmp0(before->gpu_name, after->gpu_name) != 0 ||
         g_strcmp0(before->driver_version, after->driver_version) != 0))
        g_ptr_array_add(comparison->notes,
                        g_strdup("The captures come from different GPUs or drivers, which alone "
                                 "can change any measured figure."));
}

bool rl_compare_set_terms(RlComparison *comparison, RlAnalysis *const given[RL_SIDES], RlJob *job,
                          GError **error) {
    const RlHardware *hardware = comparison->hardware = common_hardware(given);
    bool rebuilt = false;
    for (RlSide side = 0; side < RL_SIDES; side++) {
        comparison->sides[side] = remodel(given[side], hardware, job, error);
        if (!comparison->sides[side])
            return false;
        comparison->unreliable_times |=
            rl_capture_has_software_driver(rl_analysis_capture(given[side]));
        rebuilt |= comparison->sides[side] != given[side];
    }
    g_ptr_array_add(comparison->notes,
                    hardware ? g_strdup_printf("Both sides use trees modelled for %s%s.",
                                               hardware->title,
                                               rebuilt ? ", in place of the stored ones" : "")
                             : g_strdup("Both sides use their driver's own trees."));
    note_machines(comparison);
    return choose_counters(comparison, job, error);
}

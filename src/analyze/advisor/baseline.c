#include "analyze/advisor/study.h"

#include "analyze/advisor/sample.h"
#include "analyze/advisor/trial.h"
#include "analyze/advisor/views.h"
#include "core/model/objects.h"

void rl_cost_of_structures(const RlStudy *study, const RlScene *scene, const bool *removed,
                           RlCost *cost) {
    const RlCapture *capture = scene->capture;
    cost->memory = cost->instances = cost->blases = 0;
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        if ((removed && removed[i]) || !rl_capture_is_counted(capture, (RlTarget){true, i}))
            continue;
        cost->blases++;
        cost->memory += scene->blas_trees[i]->modelled_size;
    }
    for (uint32_t i = 0; i < capture->tlas_count; i++) {
        if (rl_scope_counts(&study->scope[i]))
            cost->instances += capture->tlases[i]->tally.instances;
        if (rl_capture_is_counted(capture, (RlTarget){.index = i}))
            cost->memory += scene->tlas_trees[i]->modelled_size;
    }
}

static bool has_driver_trees(const RlScene *scene) {
    bool found = false;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++)
        found |= !scene->blas_trees[i]->hardware;
    for (uint32_t i = 0; i < scene->capture->tlas_count; i++)
        found |= !scene->tlas_trees[i]->hardware;
    return found;
}

static RlTracer *own_tracer(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlScene *given = rl_analysis_scene(analysis);
    if (!has_driver_trees(given))
        return rl_tracer_ref(rl_analysis_tracer(analysis));
    g_autoptr(RlScene) scene = rl_scene_build(given->capture, rl_hardware_default(), job, error);
    return scene ? rl_tracer_derive(rl_analysis_tracer(analysis), scene, job, error) : NULL;
}

static bool attribute_costs(RlStudy *study, RlJob *job, GError **error) {
    const RlCapture *capture = study->capture;
    g_autoptr(RlAnalysis) analysis = rl_analysis_new_for_tracer(study->tracer);
    rl_breakdown_free(study->breakdown);
    const RlBreakdown *breakdown = study->breakdown = rl_breakdown_of_capture(analysis, job, error);
    if (!breakdown)
        return false;
    RlCost *cost = &study->cost;
    *cost = (RlCost){.rays = breakdown->rays, .loops = breakdown->loops};
    rl_cost_of_structures(study, rl_tracer_scene(study->tracer), NULL, cost);
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlInstanceCost *costs = breakdown->instances[t];
        for (uint32_t i = 0; costs && i < capture->tlases[t]->instance_count; i++) {
            cost->instance_intersections += costs[i].entries;
            cost->any_hit_calls += costs[i].any_hit_calls;
        }
    }
    return true;
}

static bool add_views(RlStudy *study, RlJob *job, GError **error) {
    g_autoptr(RlCapture) capture =
        rl_capture_with_views_of(study->capture, study->scope, job, error);
    g_autoptr(RlScene) scene =
        capture ? rl_scene_derive(rl_tracer_scene(study->tracer), capture, job, error) : NULL;
    RlTracer *tracer = scene ? rl_tracer_derive(study->tracer, scene, job, error) : NULL;
    if (!tracer)
        return false;
    rl_tracer_unref(study->tracer);
    study->tracer = tracer;
    study->capture = capture;
    study->sampled_views = true;
    return attribute_costs(study, job, error);
}

static bool take_sample(RlStudy *study, RlJob *job, GError **error) {
    study->sample = rl_sample_new(study->capture, study->cost.rays, job, error);
    g_autoptr(GPtrArray) no_edits = g_ptr_array_new();
    g_autoptr(RlTrial) trial =
        study->sample ? rl_trial_new(study, no_edits, RL_APPLY_DRAFT, job, error) : NULL;
    rl_cost_of_structures(study, rl_tracer_scene(study->tracer), NULL, &study->sample_cost);
    study->sample_work =
        trial ? rl_trial_work_by_blas(trial, &study->sample_cost, job, error) : NULL;
    return study->sample_work != NULL;
}

RlStudy *rl_study_new(RlAnalysis *analysis, RlJob *job, GError **error) {
    g_autoptr(RlStudy) study = g_new0(RlStudy, 1);
    study->scope = rl_scope_new(analysis, job, error);
    study->tracer = study->scope ? own_tracer(analysis, job, error) : NULL;
    if (!study->tracer)
        return NULL;
    study->rebuilt = study->tracer != rl_analysis_tracer(analysis);
    study->capture = rl_analysis_capture(analysis);
    if (!attribute_costs(study, job, error) ||
        (study->cost.loops == 0 && !add_views(study, job, error)) ||
        !take_sample(study, job, error))
        return NULL;
    return g_steal_pointer(&study);
}

void rl_study_free(RlStudy *study) {
    if (!study)
        return;
    if (study->sample)
        rl_sample_free(study->sample, study->capture->dispatch_count);
    g_free(study->scope);
    g_free(study->sample_work);
    rl_breakdown_free(study->breakdown);
    rl_tracer_unref(study->tracer); /* It holds the capture. */
    g_free(study);
}

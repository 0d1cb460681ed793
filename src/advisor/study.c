#include "advisor/study.h"

#include "advisor/trial.h"
#include "advisor/views.h"
#include "analysis/breakdown.h"
#include "analysis/walk.h"
#include "base/random.h"

enum {
    SAMPLE_RAYS = 1 << 16,
    SAMPLE_RUN = 8, /* Neighbouring launches are taken together, since they trace faster. */
    SAMPLE_BLOCKS = 1024,
};

void rl_cost_of_structures(const RlScene *scene, const bool *removed, RlCost *cost) {
    cost->memory = cost->instances = cost->blases = 0;
    for (uint32_t i = 0; i < scene->capture->blas_count; i++) {
        if (removed && removed[i])
            continue;
        cost->blases++;
        cost->memory += scene->blas_trees[i]->modelled_size;
    }
    for (uint32_t i = 0; i < scene->capture->tlas_count; i++) {
        cost->instances += scene->capture->tlases[i]->tally.instances;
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
    g_autoptr(RlBreakdown) breakdown = rl_breakdown_of_capture(analysis, job, error);
    if (!breakdown)
        return false;
    RlCost *cost = &study->cost;
    *cost = (RlCost){.rays = breakdown->rays, .loops = breakdown->loops};
    rl_cost_of_structures(rl_tracer_scene(study->tracer), NULL, cost);
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        g_free(study->instance_costs[t]);
        const RlInstanceCost *costs = study->instance_costs[t] =
            g_steal_pointer(&breakdown->instances[t]);
        for (uint32_t i = 0; costs && i < capture->tlases[t]->instance_count; i++) {
            cost->instance_intersections += costs[i].entries;
            cost->any_hit_calls += costs[i].any_hit_calls;
        }
    }
    g_free(study->blas_costs);
    study->blas_costs = g_steal_pointer(&breakdown->blases);
    return true;
}

static bool add_views(RlStudy *study, RlJob *job, GError **error) {
    g_autoptr(RlCapture) capture = rl_capture_with_sampled_views(study->capture, job, error);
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

/* Every ray of the capture has the same chance, so the sample needs no weights. */
typedef struct {
    uint32_t dispatch;
    double block_chance, run_chance;
    GArray **rays, **verdicts; /* For each block. */
} Sampling;

static bool is_drawn(uint64_t key, double chance) {
    return (double)(rl_mix64(key + 1) >> 11) * 0x1p-53 < chance;
}

static bool block_is_drawn(uint32_t number, void *data) {
    const Sampling *sampling = data;
    return is_drawn(~((uint64_t)sampling->dispatch << 32 | number), sampling->block_chance);
}

static bool sample_block(RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                         GError **error) {
    const Sampling *sampling = data;
    GArray *rays = sampling->rays[number] = g_array_new(FALSE, FALSE, sizeof(RlRayRecord));
    GArray *verdicts = sampling->verdicts[number] = g_array_new(FALSE, FALSE, sizeof(RlVerdict));
    for (const RlRayRecord *ray = block->rays; ray < block->rays + block->ray_count; ray++) {
        uint64_t run = (uint64_t)sampling->dispatch << 32 | ray->launch / SAMPLE_RUN;
        if (!is_drawn(run, sampling->run_chance))
            continue;
        g_array_append_vals(rays, ray, 1);
        g_array_append_vals(verdicts, ray->verdicts, ray->verdict_count);
    }
    const RlVerdict *next = (const RlVerdict *)verdicts->data;
    for (guint i = 0; next && i < rays->len; i++) {
        g_array_index(rays, RlRayRecord, i).verdicts = next;
        next += g_array_index(rays, RlRayRecord, i).verdict_count;
    }
    return true;
}

static bool sample_dispatch(RlStudy *study, Sampling sampling, RlJob *job, GError **error) {
    const RlDispatch *dispatch = &study->capture->dispatches[sampling.dispatch];
    uint32_t blocks = rl_dispatch_blocks(dispatch);
    g_autofree GArray **rays = sampling.rays = g_new0(GArray *, blocks + 1);
    g_autofree GArray **verdicts = sampling.verdicts = g_new0(GArray *, blocks + 1);
    RlWalk walk = {"Sampling rays", sample_block, block_is_drawn, &sampling};
    bool done = rl_walk_dispatch(dispatch, &walk, job, error);

    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(RlRayRecord));
    for (uint32_t i = 0; i < blocks; i++)
        if (rays[i])
            g_array_append_vals(all, rays[i]->data, rays[i]->len);
    for (guint i = 0; i < all->len; i++) {
        g_array_index(all, RlRayRecord, i).launch = i;
        g_array_index(all, RlRayRecord, i).has = 0;
    }
    RlDispatch *sample = &study->sample[sampling.dispatch];
    *sample = (RlDispatch){.width = all->len, .height = 1, .depth = 1};
    if (done)
        sample->source =
            rl_ray_source_new_from_rays((RlRayRecord *)all->data, all->len, NULL, error);
    for (uint32_t i = 0; i < blocks; i++) {
        g_clear_pointer(&rays[i], g_array_unref);
        g_clear_pointer(&verdicts[i], g_array_unref);
    }
    return sample->source != NULL;
}

static bool take_sample(RlStudy *study, RlJob *job, GError **error) {
    const RlCapture *capture = study->capture;
    double blocks = 1;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        blocks += rl_dispatch_blocks(&capture->dispatches[i]);
    double chance = SAMPLE_RAYS / MAX((double)study->cost.rays, SAMPLE_RAYS);
    Sampling sampling = {.block_chance = CLAMP(SAMPLE_BLOCKS / blocks, chance, 1)};
    sampling.run_chance = chance / sampling.block_chance;
    study->sample = g_new0(RlDispatch, capture->dispatch_count + 1);
    for (; sampling.dispatch < capture->dispatch_count; sampling.dispatch++)
        if (!sample_dispatch(study, sampling, job, error))
            return false;

    g_autoptr(GPtrArray) no_edits = g_ptr_array_new();
    g_autoptr(RlTrial) trial = rl_trial_new(study, no_edits, RL_APPLY_DRAFT, job, error);
    RlReplayed replayed;
    if (!trial || !rl_trial_replay(trial, RL_REPLAY_SAMPLE, &replayed, job, error))
        return false;
    study->sample_cost = replayed.after;
    study->sample_work = rl_trial_work_by_blas(trial, job, error);
    return study->sample_work != NULL;
}

RlStudy *rl_study_new(RlAnalysis *analysis, RlJob *job, GError **error) {
    g_autoptr(RlStudy) study = g_new0(RlStudy, 1);
    study->tracer = own_tracer(analysis, job, error);
    if (!study->tracer)
        return NULL;
    study->rebuilt = study->tracer != rl_analysis_tracer(analysis);
    study->capture = rl_analysis_capture(analysis);
    study->instance_costs = g_new0(RlInstanceCost *, (size_t)study->capture->tlas_count + 1);
    if (!attribute_costs(study, job, error) ||
        (study->cost.loops == 0 && !add_views(study, job, error)) ||
        !take_sample(study, job, error))
        return NULL;
    return g_steal_pointer(&study);
}

void rl_study_free(RlStudy *study) {
    if (!study)
        return;
    for (uint32_t i = 0; study->sample && i < study->capture->dispatch_count; i++)
        rl_dispatch_clear(&study->sample[i]);
    for (uint32_t i = 0; study->instance_costs && i < study->capture->tlas_count; i++)
        g_free(study->instance_costs[i]);
    g_free(study->sample);
    g_free(study->sample_work);
    g_free(study->instance_costs);
    g_free(study->blas_costs);
    rl_tracer_unref(study->tracer); /* It holds the capture. */
    g_free(study);
}

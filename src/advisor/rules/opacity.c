/* Rules about any-hit shaders. */
#include "advisor/rules/rules.h"
#include "analysis/walk.h"
#include "base/text.h"
#include "trace/replay.h"

enum { LEAST_ACCEPTANCES = 100 }; /* Fewer say too little about a texture. */

static const double least_calls_per_ray = 0.001;

/* What the records prove about one geometry's any-hit shader. Replay's own rejections prove
 * nothing: it also turns down candidates that a shader accepted and a closer hit then replaced. */
typedef struct {
    atomic_uint_fast64_t acceptances;
    atomic_bool rejects;
} Conduct;

typedef struct {
    const RlInquiry *inquiry;
    size_t *first_geometry; /* For each BLAS. */
    Conduct *conduct;
    bool simulated; /* The dispatch in hand is: its shaders log each acceptance that is no guess. */
} Hearing;

typedef struct {
    const Hearing *hearing;
    const RlRayRecord *rays;
} Batch;

static bool has_verdict(const RlRayRecord *ray, const RlHit *hit, bool accepted) {
    for (const RlVerdict *v = ray->verdicts;
         ray->verdict_count && v < ray->verdicts + ray->verdict_count; v++)
        if (v->instance == hit->instance && v->geometry == hit->geometry &&
            v->primitive == hit->primitive && (v->accepted != 0) == accepted)
            return true;
    return false;
}

static bool may_have_rejected(const RlRayRecord *ray, const RlHit *hit, bool replay_accepts) {
    if (has_verdict(ray, hit, false))
        return true;
    if (ray->result == RL_RESULT_MISS)
        return true;
    if (ray->result == RL_RESULT_HIT && !(ray->ray.flags & RL_RAY_TERMINATE_ON_FIRST_HIT))
        return !replay_accepts && hit->t < ray->t * (1 - RL_DISTANCE_TOLERANCE);
    /* It rejected something, or may have, and nothing says what. */
    bool some =
        ray->any_hit_rejections == RL_NONE ? ray->any_hit_calls > 1 : ray->any_hit_rejections > 0;
    return ray->has & RL_HAS_SHADER_CALLS && some && ray->verdict_count == 0;
}

static bool witness(size_t position, RlHit *hit, void *data) {
    const Batch *batch = data;
    const RlRayRecord *ray = &batch->rays[position];
    bool accepts = rl_replay_accepts(ray, hit);
    if (hit->procedural)
        return accepts;
    const Hearing *hearing = batch->hearing;
    uint32_t blas = hearing->inquiry->capture->tlases[ray->tlas]->instances[hit->instance].blas;
    Conduct *conduct = &hearing->conduct[hearing->first_geometry[blas] + hit->geometry];
    if (atomic_load_explicit(&conduct->rejects, memory_order_relaxed))
        return accepts;
    if (may_have_rejected(ray, hit, accepts))
        atomic_store(&conduct->rejects, true);
    else if ((accepts && ray->result != RL_RESULT_UNKNOWN && !hearing->simulated) ||
             has_verdict(ray, hit, true))
        atomic_fetch_add_explicit(&conduct->acceptances, 1, memory_order_relaxed);
    return accepts;
}

static bool hear_block(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                       GError **error) {
    const Hearing *hearing = data;
    RlRay rays[RL_REPLAY_BATCH];
    RlTraceResult results[RL_REPLAY_BATCH];
    for (uint32_t first = 0, count; first < block->ray_count; first += count) {
        Batch batch = {hearing, block->rays + first};
        uint32_t tlas = batch.rays[0].tlas, limit = MIN(block->ray_count - first, RL_REPLAY_BATCH);
        for (count = 0; count < limit && batch.rays[count].tlas == tlas; count++)
            rays[count] = batch.rays[count].ray;
        if (tlas != RL_NONE)
            rl_trace_rays(hearing->inquiry->study->tracer, (RlTarget){.index = tlas}, rays, count,
                          &(RlTraceOptions){witness, &batch}, results);
    }
    return true;
}

static bool only_accepts(const Conduct *conduct) {
    return !atomic_load(&conduct->rejects) &&
           atomic_load(&conduct->acceptances) >= LEAST_ACCEPTANCES;
}

/* Without the instances' flag every opaque geometry loses its shader, so each must be proven. */
static bool can_allow_opaque(const RlBlas *blas, const Conduct *conduct) {
    bool gains = false;
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++) {
        if (blas->geometries[g].flags & RL_GEOMETRY_OPAQUE && !only_accepts(&conduct[g]))
            return false;
        gains |= only_accepts(&conduct[g]);
    }
    return gains;
}

static void judge(const Hearing *hearing, uint32_t index, RlFinding *finding) {
    const RlCapture *capture = hearing->inquiry->capture;
    const RlBlas *blas = capture->blases[index];
    const Conduct *conduct = &hearing->conduct[hearing->first_geometry[index]];
    bool forced =
        hearing->inquiry->uses[index].forced_non_opaque && can_allow_opaque(blas, conduct);
    if (forced)
        g_ptr_array_add(finding->edits, rl_edit_new(RL_EDIT_ALLOW_OPAQUE, index));
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++) {
        bool opaque = blas->geometries[g].flags & RL_GEOMETRY_OPAQUE;
        if (!only_accepts(&conduct[g]) || (opaque && !forced))
            continue;
        if (!opaque) {
            RlEdit *edit = rl_edit_new(RL_EDIT_MARK_OPAQUE, index);
            edit->other = g;
            g_ptr_array_add(finding->edits, edit);
        }
        uint64_t acceptances = atomic_load(&conduct[g].acceptances);
        RlLocation location = rl_location_blas(index);
        location.geometry = g;
        rl_finding_add(finding, capture, location, (double)acceptances,
                       "Geometry %u was accepted %s times, and never rejected.%s", g,
                       rl_text_count(acceptances).text,
                       forced ? " Instances force it to be non-opaque." : "");
    }
}

static bool hear(Hearing *hearing, const RlDispatch *dispatches, GError **error) {
    for (uint32_t i = 0; i < hearing->inquiry->capture->dispatch_count; i++) {
        hearing->simulated = hearing->inquiry->capture->dispatches[i].simulated;
        if (!rl_walk_dispatch(&dispatches[i], &(RlWalk){"", hear_block, .data = hearing},
                              hearing->inquiry->job, error))
            return false;
    }
    return true;
}

bool rl_rule_needless_any_hit(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    if (inquiry->study->sampled_views || inquiry->study->cost.any_hit_calls == 0)
        return true;
    g_autofree size_t *starts =
        rl_try_new(size_t, (size_t)capture->blas_count + 1, "BLASes", error);
    if (!starts)
        return false;
    for (uint32_t i = 0; i < capture->blas_count; i++)
        starts[i + 1] = starts[i] + capture->blases[i]->geometry_count;
    g_autofree Conduct *conduct =
        rl_try_new(Conduct, starts[capture->blas_count], "geometries", error);
    if (!conduct)
        return false;
    Hearing hearing = {inquiry, starts, conduct};
    /* The sample usually shows every geometry to reject, which spares a pass over all rays. */
    if (!hear(&hearing, inquiry->study->sample, error))
        return false;
    bool undecided = false;
    for (size_t g = 0; g < starts[capture->blas_count]; g++)
        undecided |=
            atomic_exchange(&conduct[g].acceptances, 0) && !atomic_load(&conduct[g].rejects);
    if (undecided && !hear(&hearing, capture->dispatches, error))
        return false;
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        judge(&hearing, i, finding);
        for (size_t g = starts[i]; g < starts[i + 1]; g++)
            inquiry->uses[i].rejects |= atomic_load(&conduct[g].rejects);
    }
    return true;
}

bool rl_rule_alpha_tested(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlStudy *study = inquiry->study;
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++) {
        const RlInstanceCost *cost = &study->breakdown->blases[i];
        double rays = (double)study->cost.rays, calls = (double)cost->any_hit_calls / rays;
        if (inquiry->uses[i].rejects && calls >= least_calls_per_ray)
            rl_finding_add(finding, inquiry->capture, rl_location_blas(i), calls,
                           "%s any-hit calls and %s rejections per ray, modelled.",
                           rl_text_fixed(calls, 3).text,
                           rl_text_fixed((double)cost->any_hit_rejections / rays, 3).text);
    }
    return true;
}

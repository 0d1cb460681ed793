#include "analyze/advisor/any-hits.h"

#include "analyze/frame/pass.h"

typedef struct {
    const RlBaseline *baseline;
    RlAnyHitEvidence *evidence;
    bool simulated; /* Such a dispatch logs each acceptance that is no guess. */
} Gathering;

static void add_facts(RlGeometryEvidence *geometry, unsigned facts) {
    if ((atomic_load_explicit(&geometry->facts, memory_order_relaxed) & facts) != facts)
        atomic_fetch_or(&geometry->facts, facts);
}

/* NULL if a recorded index is out of range. */
static RlGeometryEvidence *find_geometry(const Gathering *gathering, uint32_t tlas,
                                         uint32_t instance, uint32_t geometry) {
    const RlCapture *capture = gathering->baseline->capture;
    if (instance >= capture->tlases[tlas]->instance_count)
        return NULL;
    uint32_t blas = capture->tlases[tlas]->instances[instance].blas;
    bool found = blas != RL_NONE && capture->blases[blas]->kind == RL_TRIANGLES &&
                 geometry < capture->blases[blas]->geometry_count;
    return found ? &rl_any_hit_evidence_of(gathering->evidence, blas)[geometry] : NULL;
}

static unsigned reason_for_call(const Gathering *gathering, const RlRayRecord *ray,
                                uint32_t instance) {
    uint8_t flags = gathering->baseline->capture->tlases[ray->tlas]->instances[instance].flags;
    return ray->ray.flags & RL_RAY_NO_OPAQUE     ? 0
           : flags & RL_INSTANCE_FORCE_NO_OPAQUE ? RL_ANY_HIT_BY_INSTANCE
                                                 : RL_ANY_HIT_BY_GEOMETRY;
}

static void add_acceptance(const Gathering *gathering, const RlRayRecord *ray, uint32_t instance,
                           RlGeometryEvidence *geometry) {
    add_facts(geometry, RL_ANY_HIT_ACCEPTS);
    if (atomic_load_explicit(&geometry->facts, memory_order_relaxed) & RL_ANY_HIT_REJECTS)
        return;
    add_facts(geometry, reason_for_call(gathering, ray, instance));
    atomic_fetch_add_explicit(&geometry->acceptances, 1, memory_order_relaxed);
}

static void add_verdicts(const Gathering *gathering, const RlRayRecord *ray) {
    for (uint32_t i = 0; i < ray->verdict_count; i++) {
        const RlVerdict *verdict = &ray->verdicts[i];
        RlGeometryEvidence *geometry =
            find_geometry(gathering, ray->tlas, verdict->instance, verdict->geometry);
        if (geometry && verdict->accepted)
            add_acceptance(gathering, ray, verdict->instance, geometry);
        else if (geometry)
            add_facts(geometry, RL_ANY_HIT_REJECTS);
    }
}

static bool may_have_unlogged_rejection(const RlRayRecord *ray) {
    if (!(ray->has & RL_HAS_SHADER_CALLS) || ray->any_hit_rejections == RL_NONE)
        return ray->result == RL_RESULT_UNKNOWN ||
               (ray->has & RL_HAS_SHADER_CALLS && ray->any_hit_calls > 1 + ray->verdict_count);
    uint32_t logged = 0;
    for (uint32_t i = 0; i < ray->verdict_count && logged < ray->any_hit_rejections; i++)
        logged += !ray->verdicts[i].accepted;
    return ray->any_hit_rejections > logged;
}

static bool ends_on_closest_hit(const RlRayRecord *ray) {
    return ray->result == RL_RESULT_HIT && !(ray->ray.flags & RL_RAY_TERMINATE_ON_FIRST_HIT);
}

/* An occluded ray does not say which candidate stopped it, so only a recorded hit is accepted. */
static void add_candidate(const RlRayRecord *ray, const RlHit *hit, bool accepts, void *data) {
    const Gathering *gathering = data;
    RlGeometryEvidence *geometry =
        find_geometry(gathering, ray->tlas, hit->instance, hit->geometry);
    /* A hit group may have no any-hit shader. */
    if (!geometry || (ray->has & RL_HAS_SHADER_CALLS && ray->any_hit_calls == 0))
        return;
    if (accepts && ray->result == RL_RESULT_HIT)
        add_facts(geometry, RL_ANY_HIT_ACCEPTS);
    if (ray->result == RL_RESULT_MISS ||
        (ends_on_closest_hit(ray) && !accepts && hit->t < ray->t * (1 - RL_DISTANCE_TOLERANCE)))
        add_facts(geometry, RL_ANY_HIT_REJECTS);
    else if (!ends_on_closest_hit(ray) && may_have_unlogged_rejection(ray))
        add_facts(geometry, RL_ANY_HIT_IN_DOUBT);
    else if (accepts && ray->result == RL_RESULT_HIT && ray->verdict_count == 0 &&
             !gathering->simulated)
        add_acceptance(gathering, ray, hit->instance, geometry);
}

static bool add_block(const RlVisit *visit, void *data, GError **error) {
    const Gathering *gathering = data;
    for (uint32_t i = 0; i < visit->block->ray_count; i++) {
        const RlRayRecord *ray = &visit->block->rays[i];
        if (ray->ray.flags & (RL_RAY_CULL_OPAQUE | RL_RAY_CULL_NO_OPAQUE))
            atomic_store(&gathering->evidence->culls_by_opacity, true);
        if (ray->tlas != RL_NONE)
            add_verdicts(gathering, ray);
        else if (rl_ray_tlas_is_unknown(ray))
            atomic_store(&gathering->evidence->rays_unseen, true);
    }
    return true;
}

static bool add_dispatches(Gathering gathering, const RlDispatch *dispatches, RlJob *job,
                           GError **error) {
    for (uint32_t i = 0; i < gathering.baseline->capture->dispatch_count; i++) {
        gathering.simulated = gathering.baseline->capture->dispatches[i].simulated;
        RlPass pass = {&dispatches[i],
                       gathering.baseline->tracer,
                       {{add_block, &gathering}},
                       .options = {.on_candidate = add_candidate, .candidate_data = &gathering}};
        if (!rl_pass_run(&pass, "Checking any-hit shaders", job, error))
            return false;
        const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(&dispatches[i]);
        if (pass.lost_launches || !ray_totals->rays_known || ray_totals->incomplete ||
            ray_totals->damage)
            atomic_store(&gathering.evidence->rays_unseen, true);
    }
    return true;
}

static bool list_geometries(const RlCapture *capture, RlAnyHitEvidence *evidence, GError **error) {
    uint32_t count = capture->blas_count;
    uint32_t *last = evidence->last_version = rl_try_new(uint32_t, count, "BLASes", error);
    size_t *starts = last ? rl_try_new(size_t, (size_t)count + 1, "BLASes", error) : NULL;
    evidence->first_geometry = starts;
    if (!starts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        last[i] = i;
    for (uint32_t i = count; i-- > 0;) {
        const RlBlas *blas = capture->blases[i];
        uint32_t earlier = blas->base.build.predecessor;
        if (blas->base.build.has_predecessor && earlier < i && blas->geometries &&
            capture->blases[earlier]->geometry_count == blas->geometry_count)
            last[earlier] = last[i];
    }
    for (uint32_t i = 0; i < count; i++)
        starts[i + 1] = starts[i] + (last[i] == i ? capture->blases[i]->geometry_count : 0);
    evidence->geometries = rl_try_new(RlGeometryEvidence, starts[count], "geometries", error);
    return evidence->geometries != NULL;
}

RlAnyHitEvidence *rl_any_hit_evidence_new(const RlBaseline *baseline, RlJob *job, GError **error) {
    g_autoptr(RlAnyHitEvidence) evidence = g_new0(RlAnyHitEvidence, 1);
    Gathering gathering = {baseline, evidence};
    /* The sample usually shows both answers for every geometry, which spares a full pass. */
    if (!list_geometries(baseline->capture, evidence, error) ||
        !add_dispatches(gathering, baseline->sample, job, error))
        return NULL;
    bool undecided = false;
    for (size_t g = 0; g < evidence->first_geometry[baseline->capture->blas_count]; g++) {
        RlGeometryEvidence *geometry = &evidence->geometries[g];
        unsigned seen = atomic_load(&geometry->facts) & RL_ANY_HIT_TESTS_ALPHA;
        undecided |= atomic_exchange(&geometry->acceptances, 0) && !(seen & RL_ANY_HIT_REJECTS);
        undecided |= seen == RL_ANY_HIT_REJECTS;
    }
    if (undecided && !add_dispatches(gathering, baseline->capture->dispatches, job, error))
        return NULL;
    return g_steal_pointer(&evidence);
}

void rl_any_hit_evidence_free(RlAnyHitEvidence *evidence) {
    if (!evidence)
        return;
    g_free(evidence->last_version);
    g_free(evidence->first_geometry);
    g_free(evidence->geometries);
    g_free(evidence);
}

#include "analyze/advisor/scope.h"

#include "analyze/advisor/stability.h"
#include "analyze/frame/launches.h"
#include "core/model/objects.h"

static void note_trace(const RlCapture *capture, RlTlasScope *scope, uint32_t dispatch) {
    scope->in_scope = scope->traced = true;
    if (scope->last_dispatch == RL_NONE || capture->dispatches[scope->last_dispatch].sequence <=
                                               capture->dispatches[dispatch].sequence)
        scope->last_dispatch = dispatch;
}

static bool may_have_rays(const RlRayTotals *ray_totals) {
    return !ray_totals->rays_known || ray_totals->rays > 0 || ray_totals->incomplete ||
           ray_totals->damage;
}

/* With one TLAS there is no choice, and so no ray to read. */
static bool note_dispatch(RlAnalysis *analysis, uint32_t index, RlTlasScope *scope, RlJob *job,
                          GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    if (capture->tlas_count == 1 &&
        rl_capture_exists_at(capture, (RlTarget){0}, capture->dispatches[index].sequence)) {
        note_trace(capture, scope, index);
        return true;
    }
    RlDispatchTotals totals;
    if (!rl_dispatch_totals(analysis, index, RL_COUNTERS_BEST, &totals, job, error))
        return false;
    for (uint32_t i = 0; i < totals.tlas_count; i++)
        note_trace(capture, &scope[totals.tlases[i].tlas], index);
    return true;
}

/* Of a set of TLASes that are built in turn, only this frame's stands in. */
static void choose_stand_ins(const RlCapture *capture, RlTlasScope *scope, bool traced) {
    bool any_in_frame = false;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        any_in_frame |= capture->tlases[t]->base.build.in_frame &&
                        rl_capture_is_live(capture, (RlTarget){.index = t});
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        const RlBuildInfo *build = &capture->tlases[t]->base.build;
        bool last_frames = any_in_frame && !build->in_frame && rl_changes_every_frame(build);
        scope[t].in_scope = !last_frames && rl_capture_is_live(capture, (RlTarget){.index = t});
        scope[t].traced = scope[t].in_scope && traced;
    }
}

static bool link_versions(const RlCapture *capture, RlTlasScope *scope, GError **error) {
    g_autofree uint32_t *later = rl_try_new(uint32_t, capture->tlas_count, "TLASes", error);
    for (uint32_t t = capture->tlas_count; later && t-- > 0;) {
        if (!scope[t].in_scope)
            continue;
        /* A later version is never TLAS 0, so 0 stands for none. */
        uint32_t *next = &later[rl_capture_object(capture, (RlTarget){.index = t})->current];
        scope[t].next = *next ? *next : RL_NONE;
        *next = t;
    }
    return later != NULL;
}

static RlTlasScope *scope_alloc(const RlCapture *capture, GError **error) {
    RlTlasScope *scope = rl_try_new(RlTlasScope, capture->tlas_count, "TLASes", error);
    for (uint32_t t = 0; scope && t < capture->tlas_count; t++)
        scope[t].last_dispatch = scope[t].next = RL_NONE;
    return scope;
}

RlTlasScope *rl_scope_without_rays(const RlCapture *capture, GError **error) {
    RlTlasScope *scope = scope_alloc(capture, error);
    if (scope)
        choose_stand_ins(capture, scope, true);
    return scope;
}

RlTlasScope *rl_scope_new(RlAnalysis *analysis, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    g_autofree RlTlasScope *scope = scope_alloc(capture, error);
    if (!scope)
        return NULL;
    bool rays = capture->dispatch_count == 0, named = false;
    for (uint32_t d = 0; d < capture->dispatch_count; d++) {
        const RlRayTotals *ray_totals = rl_dispatch_ray_totals(&capture->dispatches[d], job, error);
        if (!ray_totals ||
            (may_have_rays(ray_totals) && !note_dispatch(analysis, d, scope, job, error)))
            return NULL;
        rays |= may_have_rays(ray_totals);
    }
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        named |= scope[t].in_scope;
    if (!named)
        choose_stand_ins(capture, scope, rays);
    return link_versions(capture, scope, error) ? g_steal_pointer(&scope) : NULL;
}

const RlInstance *rl_scope_next_instance(const RlTlasScope *scope, const RlCapture *capture,
                                         uint32_t tlas, uint32_t slot) {
    const RlTlas *next = scope[tlas].next == RL_NONE ? NULL : capture->tlases[scope[tlas].next];
    if (!next || slot >= next->instance_count)
        return NULL;
    const RlInstance *own = &capture->tlases[tlas]->instances[slot],
                     *other = &next->instances[slot];
    return own->blas_address == other->blas_address ? other : NULL;
}

/* Rules about the order of builds, and about what an update may change. */
#include "advisor/rules/rules.h"
#include "analysis/walk.h"

#include <string.h>

/* A NaN in the first coordinate of a vertex or of a box is what makes a primitive inactive. */
static bool is_inactive(const RlGeometry *geometry, const float *values, uint32_t primitive) {
    if (geometry->boxes)
        return isnan(values[(size_t)primitive * 6]);
    for (size_t at = (size_t)primitive * 3; at < (size_t)primitive * 3 + 3; at++) {
        size_t index = geometry->indices ? geometry->indices[at] : at;
        if (index < geometry->vertex_count && isnan(values[index * 3]))
            return true;
    }
    return false;
}

static const float *values_of(const RlGeometry *geometry) {
    return geometry->boxes ? (const float *)geometry->boxes : geometry->vertices;
}

/* `old` is the geometry before the update, if the capture has that build. */
static const char *geometry_change(const RlGeometry *geometry, const RlGeometry *old) {
    if (old && old->primitive_count != geometry->primitive_count)
        return "the number of primitives";
    if (old && old->flags != geometry->flags)
        return "a geometry's flags";
    if (old && old->indices && geometry->indices &&
        memcmp(old->indices, geometry->indices, sizeof(uint32_t) * 3 * old->primitive_count) != 0)
        return "the indices";
    const float *earlier = old ? values_of(old) : geometry->built_from;
    for (uint32_t p = 0; earlier && values_of(geometry) && p < geometry->primitive_count; p++)
        if (is_inactive(old ? old : geometry, earlier, p) !=
            is_inactive(geometry, values_of(geometry), p))
            return "which primitives are active";
    return NULL;
}

static const char *blas_change(const RlBlas *blas, const RlBlas *old) {
    if (old && (old->geometry_count != blas->geometry_count || old->kind != blas->kind))
        return "the number or the type of the geometries";
    const char *change = NULL;
    for (uint32_t g = 0; !change && blas->geometries && g < blas->geometry_count; g++)
        change = geometry_change(&blas->geometries[g], old ? &old->geometries[g] : NULL);
    return change;
}

static const char *tlas_change(const RlTlas *tlas, const RlTlas *old) {
    if (old && old->instance_count != tlas->instance_count)
        return "the number of instances";
    for (uint32_t i = 0; old && i < tlas->instance_count; i++)
        if (rl_instance_in_tree(&old->instances[i]) != rl_instance_in_tree(&tlas->instances[i]))
            return "which instances are null";
    return NULL;
}

static void check_update(const RlCapture *capture, RlFinding *finding, RlTarget target) {
    const RlStructure *structure = rl_capture_structure(capture, target);
    const RlBuildInfo *build = &structure->build;
    if (!build->is_update || !rl_structure_contents_known(structure))
        return;
    RlTarget earlier = {target.is_blas, build->predecessor};
    bool known = build->has_predecessor &&
                 earlier.index < (target.is_blas ? capture->blas_count : capture->tlas_count) &&
                 rl_structure_contents_known(rl_capture_structure(capture, earlier));
    const char *change =
        known && rl_capture_structure(capture, earlier)->build.flags != build->flags
            ? "the build flags"
        : target.is_blas ? blas_change(capture->blases[target.index],
                                       known ? capture->blases[earlier.index] : NULL)
                         : tlas_change(capture->tlases[target.index],
                                       known ? capture->tlases[earlier.index] : NULL);
    if (change)
        rl_finding_add(finding, capture, rl_location_structure(target), 0, "The update changes %s.",
                       change);
    else if (!(build->flags & RL_BUILD_ALLOW_UPDATE))
        rl_finding_add(finding, capture, rl_location_structure(target), 0,
                       "It was built without ALLOW_UPDATE.");
}

bool rl_rule_updates(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++)
        check_update(inquiry->capture, finding, (RlTarget){true, i});
    for (uint32_t i = 0; i < inquiry->capture->tlas_count; i++)
        check_update(inquiry->capture, finding, (RlTarget){false, i});
    return true;
}

/* The build that changed a BLAS after `sequence`, or RL_NONE. */
static uint32_t change_after(const RlInquiry *inquiry, uint32_t blas, uint64_t sequence) {
    RlBlas *const *blases = inquiry->capture->blases;
    uint32_t next = inquiry->uses[blas].successor;
    if (blases[blas]->base.build.sequence > sequence)
        return blas;
    /* An update into another object leaves its source as it was. */
    return next != RL_NONE && blases[next]->base.build.sequence > sequence &&
                   blases[next]->base.build.address == blases[blas]->base.build.address
               ? next
               : RL_NONE;
}

typedef struct {
    const RlDispatch *dispatches;
    uint32_t current;
    atomic_uint *last; /* For each TLAS. While a dispatch is read, only its own number is stored. */
} Tracing;

static void note_trace(const Tracing *tracing, uint32_t tlas) {
    uint32_t last = atomic_load(&tracing->last[tlas]);
    if (last == RL_NONE ||
        tracing->dispatches[last].sequence < tracing->dispatches[tracing->current].sequence)
        atomic_store(&tracing->last[tlas], tracing->current);
}

static bool note_traces(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                        GError **error) {
    for (uint32_t i = 0; i < block->ray_count; i++)
        if (block->rays[i].tlas != RL_NONE)
            note_trace(data, block->rays[i].tlas);
    return true;
}

/* For each TLAS, the last dispatch that traced it, or RL_NONE. One without recorded rays counts
 * only when there is no other TLAS that it could have traced. */
static atomic_uint *find_last_dispatches(const RlInquiry *inquiry, GError **error) {
    const RlCapture *capture = rl_analysis_capture(inquiry->analysis);
    g_autofree atomic_uint *last = rl_try_new(atomic_uint, capture->tlas_count, "TLASes", error);
    for (uint32_t t = 0; last && t < capture->tlas_count; t++)
        atomic_init(&last[t], RL_NONE);
    for (uint32_t d = 0; last && d < capture->dispatch_count; d++) {
        const RlDispatch *dispatch = &capture->dispatches[d];
        Tracing tracing = {capture->dispatches, d, last};
        if (!rl_walk_dispatch(dispatch, &(RlWalk){"", note_traces, .data = &tracing}, inquiry->job,
                              error))
            return NULL;
        if (capture->tlas_count == 1 && !rl_dispatch_peek_census(dispatch)->rays_known)
            note_trace(&tracing, 0);
    }
    return g_steal_pointer(&last);
}

bool rl_rule_stale_tlases(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = inquiry->capture;
    g_autofree atomic_uint *last_dispatches = NULL; /* It takes a pass over all rays. */
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        uint64_t built = capture->tlases[t]->base.build.sequence;
        g_autoptr(GArray) blases = rl_capture_tlas_blases(capture, capture->tlases[t]);
        for (guint i = 0; built && i < blases->len; i++) {
            uint32_t change = change_after(inquiry, g_array_index(blases, uint32_t, i), built);
            if (change == RL_NONE)
                continue;
            if (!last_dispatches)
                last_dispatches = find_last_dispatches(inquiry, error);
            if (!last_dispatches)
                return false;
            uint32_t dispatch = atomic_load(&last_dispatches[t]);
            if (dispatch != RL_NONE && capture->dispatches[dispatch].sequence >
                                           capture->blases[change]->base.build.sequence)
                rl_finding_add(finding, capture, rl_location_blas(change), 0,
                               "It was built after TLAS %u, which dispatch %u then traced.", t,
                               dispatch);
        }
    }
    return true;
}

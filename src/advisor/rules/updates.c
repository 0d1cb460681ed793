/* The rule about what an update may change. */
#include "advisor/rules/rules.h"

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

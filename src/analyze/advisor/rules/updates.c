/* The rule about what an update may change. */
#include "analyze/advisor/rules/rules.h"
#include "analyze/frame/names.h"
#include "base/text.h"

enum { DXR_PERFORM_UPDATE = 0x20, ALLOW_MICROMAP_UPDATE = 0x40 };

static const RlUpdateCheck no_fault;

static RlUpdateCheck changed(RlUpdateFault fault, uint32_t before, uint32_t after) {
    return before == after ? no_fault
                           : (RlUpdateCheck){.fault = fault, .before = before, .after = after};
}

/* A NaN in the first coordinate of a vertex or of a box is what makes a primitive inactive. */
static bool is_active(const RlGeometry *geometry, const float *values, uint32_t primitive) {
    if (geometry->boxes)
        return !isnan(values[(size_t)primitive * 6]);
    for (size_t at = (size_t)primitive * 3; at < (size_t)primitive * 3 + 3; at++) {
        size_t index = geometry->indices ? geometry->indices[at] : at;
        if (index < geometry->vertex_count && isnan(values[index * 3]))
            return false;
    }
    return true;
}

static const float *values_of(const RlGeometry *geometry) {
    return geometry->boxes ? (const float *)geometry->boxes : geometry->vertices;
}

static RlUpdateCheck compare_primitives(const RlGeometry *geometry, const RlGeometry *old,
                                        const float *old_values) {
    bool has_indices = old != geometry && old->indices && geometry->indices;
    for (uint32_t p = 0; old_values && values_of(geometry) && p < geometry->primitive_count; p++) {
        RlUpdateCheck check = no_fault;
        for (size_t at = (size_t)p * 3; has_indices && at < (size_t)p * 3 + 3 && !check.fault; at++)
            check = changed(RL_UPDATE_INDICES, old->indices[at], geometry->indices[at]);
        if (!check.fault)
            check = changed(RL_UPDATE_ACTIVE, is_active(old, old_values, p),
                            is_active(geometry, values_of(geometry), p));
        check.primitive = p;
        if (check.fault)
            return check;
    }
    return no_fault;
}

/* `old` is the geometry before the update, or NULL to go by the last full build's positions. */
static RlUpdateCheck compare_geometries(const RlGeometry *geometry, const RlGeometry *old) {
    if (!old)
        return compare_primitives(geometry, geometry, geometry->built_from);
    if (old->primitive_count != geometry->primitive_count)
        return changed(RL_UPDATE_PRIMITIVE_COUNT, old->primitive_count, geometry->primitive_count);
    if (old->flags != geometry->flags)
        return changed(RL_UPDATE_GEOMETRY_FLAGS, old->flags, geometry->flags);
    return compare_primitives(geometry, old, values_of(old));
}

static RlUpdateCheck compare_blases(const RlBlas *blas, const RlBlas *old) {
    if (old && old->geometry_count != blas->geometry_count)
        return changed(RL_UPDATE_GEOMETRY_COUNT, old->geometry_count, blas->geometry_count);
    if (old && old->kind != blas->kind)
        return changed(RL_UPDATE_GEOMETRY_TYPE, old->kind, blas->kind);
    for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++) {
        RlUpdateCheck check =
            compare_geometries(&blas->geometries[g], old ? &old->geometries[g] : NULL);
        check.geometry = g;
        if (check.fault)
            return check;
    }
    return no_fault;
}

static RlUpdateCheck compare_tlases(const RlTlas *tlas, const RlTlas *old) {
    if (old->instance_count != tlas->instance_count)
        return changed(RL_UPDATE_PRIMITIVE_COUNT, old->instance_count, tlas->instance_count);
    for (uint32_t i = 0; i < tlas->instance_count; i++) {
        RlUpdateCheck check = changed(RL_UPDATE_ACTIVE, rl_instance_in_tree(&old->instances[i]),
                                      rl_instance_in_tree(&tlas->instances[i]));
        check.primitive = i;
        if (check.fault)
            return check;
    }
    return no_fault;
}

/* DXR marks an update with a flag, and lets the last one drop the flags that allow more. */
static RlUpdateCheck compare_flags(const RlCapture *capture, uint32_t old, uint32_t new) {
    const uint32_t allowing = RL_BUILD_ALLOW_UPDATE | ALLOW_MICROMAP_UPDATE;
    if (!(old & RL_BUILD_ALLOW_UPDATE))
        return (RlUpdateCheck){.fault = RL_UPDATE_NOT_ALLOWED};
    uint32_t free = 0;
    if (rl_capture_is_directx(capture) || (!capture->system.api && new &DXR_PERFORM_UPDATE))
        free = DXR_PERFORM_UPDATE | (new &allowing ? 0 : allowing);
    return (old ^ new) & ~free ? changed(RL_UPDATE_BUILD_FLAGS, old, new) : no_fault;
}

/* The build that an update replaced, unless its counts show that the update came from another. */
static const RlStructure *find_source(const RlCapture *capture, RlTarget target) {
    const RlBuildInfo *build = &rl_capture_structure(capture, target)->build;
    if (!build->has_predecessor || build->predecessor >= target.index)
        return NULL;
    const RlStructure *old =
        rl_capture_structure(capture, (RlTarget){target.is_blas, build->predecessor});
    bool unrelated = (build->updates && old->build.updates >= build->updates) ||
                     (old->build.full_builds && build->full_builds &&
                      old->build.full_builds != build->full_builds);
    return unrelated ? NULL : old;
}

static RlUpdateCheck find_fault(const RlCapture *capture, RlTarget target) {
    const RlStructure *structure = rl_capture_structure(capture, target);
    const RlBuildInfo *build = &structure->build;
    if (structure->update_check.fault || !rl_structure_contents_known(structure))
        return structure->update_check;
    /* A writer that compared them knew each update's real source. */
    const RlStructure *old = structure->update_check.known ? NULL : find_source(capture, target);
    if (old && !rl_structure_contents_known(old))
        old = NULL;
    RlUpdateCheck check = compare_flags(
        capture, old ? old->build.flags : build->flags | RL_BUILD_ALLOW_UPDATE, build->flags);
    if (check.fault && !old && !structure->update_check.known)
        check.fault = RL_UPDATE_NOT_ALLOWED; /* Its source is more likely to lack the flag too. */
    else if (!check.fault && target.is_blas)
        check = compare_blases(capture->blases[target.index],
                               old ? capture->blases[build->predecessor] : NULL);
    else if (!check.fault && old)
        check = compare_tlases(capture->tlases[target.index], capture->tlases[build->predecessor]);
    if (old || check.fault == RL_UPDATE_BUILD_FLAGS)
        check.update = MAX(build->updates, 1);
    return check;
}

static char *describe_flags(const RlCapture *capture, RlFlagSet set, const RlUpdateCheck *check) {
    return g_strdup_printf("from %s to %s", rl_flags_text(capture, set, check->before).text,
                           rl_flags_text(capture, set, check->after).text);
}

static char *describe_activity(const RlCapture *capture, RlTarget target,
                               const RlUpdateCheck *check) {
    if (!target.is_blas)
        return g_strdup_printf("which instances are null: instance %u %s", check->primitive,
                               check->after ? "gets a BLAS" : "becomes null");
    return g_strdup_printf("which primitives are active: %s %u of geometry %u becomes %s",
                           capture->blases[target.index]->kind == RL_BOXES ? "box" : "triangle",
                           check->primitive, check->geometry, check->after ? "active" : "inactive");
}

/* Completes "The update changes ...". */
static char *describe_change(const RlCapture *capture, RlTarget target,
                             const RlUpdateCheck *check) {
    uint32_t g = check->geometry, before = check->before, after = check->after;
    bool directx = rl_capture_is_directx(capture);
    g_autofree char *flags = describe_flags(
        capture, check->fault == RL_UPDATE_BUILD_FLAGS ? RL_FLAGS_BUILD : RL_FLAGS_GEOMETRY, check);
    g_autofree char *counts =
        g_strdup_printf("from %s to %s", rl_text_count(before).text, rl_text_count(after).text);
    switch (check->fault) {
    case RL_UPDATE_BUILD_FLAGS:
        return g_strdup_printf("the build flags, %s", flags);
    case RL_UPDATE_GEOMETRY_COUNT:
        return g_strdup_printf("the number of geometries, %s", counts);
    case RL_UPDATE_GEOMETRY_TYPE:
        return g_strdup_printf("the type of geometry %u", g);
    case RL_UPDATE_GEOMETRY_FLAGS:
        return g_strdup_printf("a geometry's flags: those of geometry %u, %s", g, flags);
    case RL_UPDATE_PRIMITIVE_COUNT:
        return target.is_blas
                   ? g_strdup_printf("the number of primitives of geometry %u, %s", g, counts)
                   : g_strdup_printf("the number of instances, %s", counts);
    case RL_UPDATE_VERTEX_FORMAT:
        return g_strdup_printf("the vertex format of geometry %u", g);
    case RL_UPDATE_MAX_VERTEX:
        return g_strdup_printf("the %s of geometry %u, from %" G_GUINT64_FORMAT
                               " to %" G_GUINT64_FORMAT,
                               directx ? "VertexCount" : "maxVertex", g, (uint64_t)before + directx,
                               (uint64_t)after + directx);
    case RL_UPDATE_INDEX_TYPE:
        return g_strdup_printf("the index type of geometry %u", g);
    case RL_UPDATE_TRANSFORM:
        return g_strdup_printf("whether geometry %u has a transform", g);
    case RL_UPDATE_INDICES:
        return g_strdup_printf("the indices: triangle %u of geometry %u has %u in place of %u",
                               check->primitive, g, after, before);
    case RL_UPDATE_ACTIVE:
        return describe_activity(capture, target, check);
    default:
        return g_strdup("something that only a full build may");
    }
}

/* The primitive or the instance, if the fault has one and the capture does too. */
static RlLocation locate(const RlCapture *capture, RlTarget target, const RlUpdateCheck *check) {
    if (check->fault != RL_UPDATE_ACTIVE && check->fault != RL_UPDATE_INDICES)
        return rl_location_structure(target);
    if (!target.is_blas && check->primitive < capture->tlases[target.index]->instance_count)
        return rl_location_instance(target.index, check->primitive);
    const RlBlas *blas = target.is_blas ? capture->blases[target.index] : NULL;
    if (blas && blas->geometries && check->geometry < blas->geometry_count &&
        check->primitive < blas->geometries[check->geometry].primitive_count)
        return rl_location_primitive(target.index, check->geometry, check->primitive);
    return rl_location_structure(target);
}

static void report(const RlCapture *capture, RlFinding *finding, RlTarget target,
                   const RlUpdateCheck *check) {
    RlLocation location = locate(capture, target, check);
    if (check->fault == RL_UPDATE_NOT_ALLOWED) {
        rl_finding_add(finding, capture, location, 0, "It was built without ALLOW_UPDATE.");
        return;
    }
    const RlStructure *structure = rl_capture_structure(capture, target);
    bool is_last = structure->build.updates <= 1 || check->update == structure->build.updates;
    bool before_frame = structure->build.sequence && !structure->build.in_frame;
    const char *subject = before_frame || (!is_last && check->update) ? "An earlier update changed"
                          : is_last                                   ? "The update changes"
                                    : "This or an earlier update changed";
    g_autofree char *change = describe_change(capture, target, check);
    rl_finding_add(finding, capture, location, 0, "%s %s.", subject, change);
}

/* A fault lasts until the next full build, and is reported where it is first seen. */
bool rl_rule_updates(RlRuleContext *context, RlFinding *finding, GError **error) {
    const RlCapture *capture = context->capture;
    uint32_t count = capture->blas_count + capture->tlas_count;
    g_autofree bool *faulty = rl_try_new(bool, count, "structures", error);
    for (uint32_t i = 0; faulty && i < count; i++) {
        RlTarget target = rl_capture_target(capture, i);
        const RlBuildInfo *build = &rl_capture_structure(capture, target)->build;
        if (!build->is_update)
            continue;
        bool inherited =
            find_source(capture, target) && faulty[i - target.index + build->predecessor];
        RlUpdateCheck check = inherited ? no_fault : find_fault(capture, target);
        faulty[i] = inherited || check.fault;
        if (check.fault)
            report(capture, finding, target, &check);
    }
    return faulty != NULL;
}

/* The summary chunk: every structure and dispatch, without its contents. */
#include "load/formats/rlcap/parts.h"

/* No record is shorter, which bounds their number before any is read. */
enum { MIN_RECORD_SIZE = 100 };

static bool check(bool holds, const char *kind, uint32_t index, const char *fault, GError **error) {
    return holds ||
           rl_fail(error, RL_ERROR_FORMAT, "the summary is corrupt: %s %u %s", kind, index, fault);
}

static void read_structure(RlReader *record, RlStructure *structure) {
    RlBuildInfo *build = &structure->build;
    structure->name = rl_rlcap_take_text(record);
    build->address = rl_read_u64(record);
    build->size = rl_read_u64(record);
    build->compacted_size = rl_read_u64(record);
    build->gpu_time_ns = rl_read_u64(record);
    build->sequence = rl_read_u64(record);
    build->flags = rl_read_u32(record);
    build->predecessor = rl_read_u32(record);
    build->updates = rl_read_u32(record);
    build->full_builds = rl_read_u32(record);
    build->frames = rl_read_u32(record);
    uint32_t state = rl_read_u32(record);
    build->has_predecessor = state & RL_STRUCTURE_HAS_PREDECESSOR;
    build->is_update = state & RL_STRUCTURE_IS_UPDATE;
    build->compacted = state & RL_STRUCTURE_COMPACTED;
    build->in_frame = state & RL_STRUCTURE_IN_FRAME;
    build->unknown_contents = state & RL_STRUCTURE_UNKNOWN_CONTENTS;
    build->size_is_modelled = state & RL_STRUCTURE_SIZE_IS_MODELLED;
    structure->damaged = state & RL_STRUCTURE_DAMAGED;
    rl_read_floats(record, structure->bounds.min, 3);
    rl_read_floats(record, structure->bounds.max, 3);
}

RlLifetime rl_rlcap_take_lifetime(RlReader *reader) {
    RlReader record = rl_rlcap_take_optional_record(reader);
    uint32_t state = rl_read_u32(&record);
    RlLifetime lifetime = {.known = true,
                           .use_known = state & RL_LIFETIME_USE_KNOWN,
                           .was_in_tlas = state & RL_LIFETIME_WAS_IN_TLAS,
                           .compacted_from = state & RL_LIFETIME_COMPACTED_FROM};
    uint32_t end = rl_read_u32(&record);
    lifetime.end = end <= RL_END_MEMORY_FREED ? end : RL_END_DESTROYED;
    lifetime.end_sequence = rl_read_u64(&record);
    lifetime.frames_since_end = rl_read_u32(&record);
    lifetime.frames_since_build = rl_read_u32(&record);
    lifetime.frames_unused = rl_read_u32(&record);
    return state & RL_LIFETIME_KNOWN && !record.failed ? lifetime : (RlLifetime){0};
}

static RlUpdateCheck take_update_check(RlReader *reader) {
    RlReader record = rl_rlcap_take_optional_record(reader);
    RlUpdateCheck check = {.known = true};
    uint32_t *fields[] = {&check.fault,     &check.update, &check.geometry,
                          &check.primitive, &check.before, &check.after};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        *fields[i] = rl_read_u32(&record);
    return record.failed || check.fault > RL_UPDATE_ACTIVE ? (RlUpdateCheck){0} : check;
}

static bool check_structure(const RlReader *record, const RlStructure *structure, const char *kind,
                            uint32_t index, GError **error) {
    const RlBuildInfo *build = &structure->build;
    return rl_reader_check(record, error) &&
           check(!build->has_predecessor || build->predecessor < index, kind, index,
                 "has a predecessor that is not earlier", error);
}

static bool read_blas(RlReader record, RlCapture *capture, uint32_t index, GError **error) {
    RlBlas *blas = capture->blases[index] = rl_blas_new();
    read_structure(&record, &blas->base);
    uint32_t kind = rl_read_u32(&record);
    blas->kind = kind == RL_BOXES ? RL_BOXES : RL_TRIANGLES;
    blas->geometry_count = rl_read_u32(&record);
    blas->primitive_count = rl_read_u32(&record);
    blas->base.lifetime = rl_rlcap_take_lifetime(&record);
    blas->base.update_check = take_update_check(&record);
    blas->empty = rl_box_is_empty(&blas->base.bounds) && rl_structure_contents_known(&blas->base);
    return check_structure(&record, &blas->base, "BLAS", index, error) &&
           check(kind <= RL_BOXES, "BLAS", index, "is of an unknown kind", error) &&
           check(blas->geometry_count <= RL_MAX_GEOMETRIES &&
                     blas->primitive_count <= RL_MAX_PRIMITIVES,
                 "BLAS", index, "is past the limit on geometries or primitives", error);
}

static bool read_tlas(RlReader record, RlCapture *capture, uint32_t index, GError **error) {
    RlTlas *tlas = capture->tlases[index] = rl_tlas_new();
    read_structure(&record, &tlas->base);
    tlas->instance_count = rl_read_u32(&record);
    RlTally *tally = &tlas->tally;
    uint64_t *counts[] = {
        &tally->instances, &tally->missing,          &tally->mask_zero,
        &tally->null,      &tally->dropped,          &tally->blases,
        &tally->triangles, &tally->unique_triangles, &tally->procedural_primitives};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        *counts[i] = rl_read_u64(&record);
    tally->known = true;
    tlas->base.lifetime = rl_rlcap_take_lifetime(&record);
    tlas->base.update_check = take_update_check(&record);
    return check_structure(&record, &tlas->base, "TLAS", index, error) &&
           check(tlas->instance_count <= RL_MAX_INSTANCES, "TLAS", index,
                 "is past the limit on instances", error);
}

static char *take_text_or(RlReader *record, const char *fallback) {
    char *text = rl_rlcap_take_text(record);
    return text ? text : g_strdup(fallback);
}

static void read_outcome(RlReader *record, RlDispatch *dispatch) {
    RlRayTotals *ray_totals = dispatch->outline_ray_totals = g_new0(RlRayTotals, 1);
    uint32_t state = rl_read_u32(record);
    dispatch->simulated = state & RL_DISPATCH_SIMULATED;
    dispatch->counters_are_modelled = state & RL_DISPATCH_COUNTERS_ARE_MODELLED;
    dispatch->time_is_instrumented = state & RL_DISPATCH_TIME_IS_INSTRUMENTED;
    ray_totals->rays_known = state & RL_DISPATCH_RAYS_KNOWN;
    ray_totals->has_counters = state & RL_DISPATCH_HAS_COUNTERS;
    ray_totals->rays = rl_read_u64(record);
    ray_totals->invocations.known = rl_read_u32(record) & ((1U << RL_SHADER_TYPE_COUNT) - 1);
    for (size_t type = 0; type < RL_SHADER_TYPE_COUNT; type++)
        ray_totals->invocations.calls[type] = rl_read_u64(record);
    ray_totals->incomplete = rl_rlcap_take_text(record);
    ray_totals->damage = rl_rlcap_take_text(record);
}

static bool read_dispatch(RlReader record, RlCapture *capture, uint32_t index, GError **error) {
    RlDispatch *dispatch = &capture->dispatches[index];
    dispatch->api = take_text_or(&record, "TraceRays");
    uint32_t markers = rl_read_u32(&record);
    if (!check(markers <= RL_MAX_MARKER_DEPTH, "dispatch", index, "is past the limit on markers",
               error))
        return false;
    dispatch->markers = markers ? g_new0(char *, markers + 1) : NULL;
    for (uint32_t i = 0; i < markers; i++)
        dispatch->markers[i] = take_text_or(&record, "");
    dispatch->width = rl_read_u32(&record);
    dispatch->height = rl_read_u32(&record);
    dispatch->depth = rl_read_u32(&record);
    rl_read_floats(&record, dispatch->camera.eye, 3);
    rl_read_floats(&record, dispatch->camera.target, 3);
    rl_read_floats(&record, dispatch->camera.up, 3);
    dispatch->camera.vertical_fov = rl_read_f32(&record);
    dispatch->gpu_time_ns = rl_read_u64(&record);
    dispatch->sequence = rl_read_u64(&record);
    read_outcome(&record, dispatch);
    if (rl_reader_left(&record) >= sizeof dispatch->groups)
        for (size_t axis = 0; axis < 3; axis++)
            dispatch->groups[axis] = rl_read_u32(&record);
    return rl_reader_check(&record, error) &&
           check(rl_launches_within_limit(dispatch->width, dispatch->height, dispatch->depth),
                 "dispatch", index, "is past the limit on launches", error);
}

static bool check_counts(const RlReader *reader, uint32_t blases, uint32_t tlases,
                         uint32_t dispatches, GError **error) {
    if (blases > RL_MAX_STRUCTURES || tlases > RL_MAX_STRUCTURES || dispatches > RL_MAX_DISPATCHES)
        return rl_fail(error, RL_ERROR_LIMIT,
                       "it claims %u BLASes, %u TLASes and %u dispatches, and the limits are %u, "
                       "%u and %u",
                       blases, tlases, dispatches, RL_MAX_STRUCTURES, RL_MAX_STRUCTURES,
                       RL_MAX_DISPATCHES);
    RlReader ahead = *reader;
    rl_reader_take(&ahead, (uint64_t)blases + tlases + dispatches, MIN_RECORD_SIZE);
    return rl_reader_check(&ahead, error);
}

RlCapture *rl_rlcap_parse_summary(GBytes *bytes, GError **error) {
    RlReader reader = rl_reader_for_bytes(bytes, "the summary");
    uint32_t blases = rl_read_u32(&reader);
    uint32_t tlases = rl_read_u32(&reader);
    uint32_t dispatches = rl_read_u32(&reader);
    if (!check_counts(&reader, blases, tlases, dispatches, error))
        return NULL;
    g_autoptr(RlCapture) capture = rl_capture_new(blases, tlases, dispatches, error);
    if (!capture)
        return NULL;
    capture->outline = true;
    bool ok = true;
    for (uint32_t i = 0; ok && i < blases; i++)
        ok = read_blas(rl_rlcap_take_record(&reader), capture, i, error);
    for (uint32_t i = 0; ok && i < tlases; i++)
        ok = read_tlas(rl_rlcap_take_record(&reader), capture, i, error);
    for (uint32_t i = 0; ok && i < dispatches; i++)
        ok = read_dispatch(rl_rlcap_take_record(&reader), capture, i, error);
    return ok ? g_steal_pointer(&capture) : NULL;
}

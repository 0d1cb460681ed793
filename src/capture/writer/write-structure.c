/* What writing a TLAS and a BLAS have in common. */
#include "capture/writer/writer-private.h"

enum { STRUCTURE_ALIGNMENT = 256 };

bool rl_writer_check_build(RlWriter *writer, const RlRecordList *list, const RlBuildInfo *build,
                           const RlLifetime *lifetime, const RlUpdateCheck *check) {
    const char *kind = list == &writer->blases ? "BLAS" : "TLAS";
    if (list->count >= RL_MAX_STRUCTURES)
        return rl_writer_fail(writer, "a capture holds at most %u %ses", RL_MAX_STRUCTURES, kind);
    if (build->has_predecessor && build->predecessor >= list->count)
        return rl_writer_fail(writer, "%s %u: its predecessor, %u, is not an earlier %s", kind,
                              list->count, build->predecessor, kind);
    if (lifetime && lifetime->end > RL_END_MEMORY_FREED)
        return rl_writer_fail(writer, "%s %u: the end %u is not an RlBuildEnd", kind, list->count,
                              lifetime->end);
    if (check && check->fault > RL_UPDATE_ACTIVE)
        return rl_writer_fail(writer, "%s %u: the fault %u is not an RlUpdateFault", kind,
                              list->count, check->fault);
    if (check &&
        !rl_writer_check_reserved(writer, check->reserved, sizeof check->reserved, "RlUpdateCheck"))
        return false;
    return rl_writer_check_reserved(writer, build->reserved, sizeof build->reserved,
                                    "RlBuildInfo") &&
           (!lifetime || rl_writer_check_reserved(writer, lifetime->reserved,
                                                  sizeof lifetime->reserved, "RlLifetime"));
}

static uint32_t state_of(const RlBuildInfo *build, bool damaged) {
    return (build->has_predecessor ? RL_STRUCTURE_HAS_PREDECESSOR : 0U) |
           (build->is_update ? RL_STRUCTURE_IS_UPDATE : 0U) |
           (build->compacted ? RL_STRUCTURE_COMPACTED : 0U) |
           (build->in_frame ? RL_STRUCTURE_IN_FRAME : 0U) |
           (build->unknown_contents ? RL_STRUCTURE_UNKNOWN_CONTENTS : 0U) |
           (build->size_is_modelled ? RL_STRUCTURE_SIZE_IS_MODELLED : 0U) |
           (damaged ? RL_STRUCTURE_DAMAGED : 0U);
}

void rl_writer_put_structure(RlWriter *writer, RlRecordList *list, const char *name,
                             const RlBuildInfo *build, const RlExtent *bounds, bool damaged) {
    RlBuffer *out = &list->bytes;
    uint64_t made_up =
        (list == &writer->blases ? RL_INVENTED_BLAS_ADDRESS : RL_INVENTED_TLAS_ADDRESS) +
        (uint64_t)list->count * STRUCTURE_ALIGNMENT;
    rl_buffer_put_text(out, name);
    rl_buffer_put_u64(out, build->address ? build->address : made_up);
    rl_buffer_put_u64(out, build->size);
    rl_buffer_put_u64(out, build->compacted_size);
    rl_buffer_put_u64(out, build->gpu_time_ns);
    rl_buffer_put_u64(out, build->sequence);
    rl_buffer_put_u32(out, build->flags);
    rl_buffer_put_u32(out, build->has_predecessor ? build->predecessor : 0);
    rl_buffer_put_u32(out, build->updates);
    rl_buffer_put_u32(out, build->full_builds);
    rl_buffer_put_u32(out, build->frames);
    rl_buffer_put_u32(out, state_of(build, damaged));
    rl_buffer_put_floats(out, bounds->min, 3);
    rl_buffer_put_floats(out, bounds->max, 3);
}

void rl_buffer_put_lifetime(RlBuffer *out, const RlLifetime *lifetime) {
    static const RlLifetime unknown;
    if (!lifetime || !lifetime->known)
        lifetime = &unknown;
    size_t start = rl_buffer_begin_record(out);
    rl_buffer_put_u32(out, (lifetime->known ? RL_LIFETIME_KNOWN : 0U) |
                               (lifetime->use_known ? RL_LIFETIME_USE_KNOWN : 0U) |
                               (lifetime->was_in_tlas ? RL_LIFETIME_WAS_IN_TLAS : 0U) |
                               (lifetime->compacted_from ? RL_LIFETIME_COMPACTED_FROM : 0U));
    rl_buffer_put_u32(out, lifetime->end);
    rl_buffer_put_u64(out, lifetime->end_sequence);
    rl_buffer_put_u32(out, lifetime->frames_since_end);
    rl_buffer_put_u32(out, lifetime->frames_since_build);
    rl_buffer_put_u32(out, lifetime->frames_unused);
    rl_buffer_end_record(out, start);
}

void rl_buffer_put_update_check(RlBuffer *out, const RlUpdateCheck *check) {
    size_t start = rl_buffer_begin_record(out);
    if (check && check->known) {
        const uint32_t fields[] = {check->fault,     check->update, check->geometry,
                                   check->primitive, check->before, check->after};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
            rl_buffer_put_u32(out, fields[i]);
    }
    rl_buffer_end_record(out, start);
}

void rl_extent_add(RlExtent *extent, const float *points, size_t count, const float *transform) {
    RlExtent grown = *extent;
    for (const float *point = points; point < points + count * 3; point += 3)
        for (size_t axis = 0; axis < 3; axis++) {
            float value = point[axis];
            if (transform) {
                const float *row = transform + axis * 4;
                value = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
            }
            if (!isfinite(value))
                return;
            grown.min[axis] = value < grown.min[axis] ? value : grown.min[axis];
            grown.max[axis] = value > grown.max[axis] ? value : grown.max[axis];
        }
    *extent = grown;
}

/* The contents of a BLAS or TLAS chunk. */
#include "load/formats/rlcap/parts.h"

enum { MIN_GEOMETRY_SIZE = 32 };

typedef struct {
    uint32_t index_size, parts;
    float transform[12], built_from_transform[12];
} GeometryLayout;

static RlVertexRange take_range(RlReader *reader) {
    RlReader record = rl_rlcap_take_optional_record(reader);
    RlVertexRange range = {.known = true};
    range.first_vertex = rl_read_u32(&record);
    range.max_vertex = rl_read_u32(&record);
    range.index_base = rl_read_u32(&record);
    range.unread = rl_read_u32(&record);
    return record.failed ? (RlVertexRange){0} : range;
}

static bool read_description(RlReader record, RlGeometry *geometry, GeometryLayout *layout,
                             GError **error) {
    geometry->name = rl_rlcap_take_text(&record);
    geometry->flags = rl_read_u32(&record);
    geometry->color = rl_read_u32(&record);
    geometry->primitive_count = rl_read_u32(&record);
    geometry->vertex_count = rl_read_u32(&record);
    layout->index_size = rl_read_u32(&record);
    layout->parts = rl_read_u32(&record);
    if (layout->parts & RL_PART_TRANSFORM)
        rl_read_floats(&record, layout->transform, 12);
    if (layout->parts & RL_PART_BUILT_FROM_TRANSFORM)
        rl_read_floats(&record, layout->built_from_transform, 12);
    geometry->range = take_range(&record);
    return rl_reader_check(&record, error);
}

/* `count` elements of `floats` each, which must be points if there is a transform. */
static float *read_elements(RlReader *reader, size_t count, size_t floats, const float *transform,
                            GError **error) {
    const uint8_t *bytes = rl_reader_take(reader, count, floats * sizeof(float));
    float *values = rl_reader_check(reader, error)
                        ? rl_try_new(float, count *floats, "a geometry", error)
                        : NULL;
    for (size_t i = 0; values && i < count * floats; i++)
        values[i] = rl_load_f32(bytes + i * sizeof(float));
    for (size_t i = 0; values && transform && i < count; i++)
        rl_transform_point(transform, values + i * 3, values + i * 3);
    return values;
}

static uint32_t *read_indices(RlReader *reader, size_t count, size_t size, GError **error) {
    const uint8_t *bytes = rl_reader_take(reader, count, size);
    uint32_t *indices =
        rl_reader_check(reader, error) ? rl_try_new(uint32_t, count, "indices", error) : NULL;
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = size == 2 ? rl_load_u16(bytes + i * 2) : rl_load_u32(bytes + i * 4);
    return indices;
}

static bool read_boxes(RlReader *reader, RlGeometry *geometry, const GeometryLayout *layout,
                       GError **error) {
    geometry->vertex_count = 0;
    geometry->boxes = (RlBox *)read_elements(reader, geometry->primitive_count, 6, NULL, error);
    if (!geometry->boxes || !(layout->parts & RL_PART_BUILT_FROM))
        return geometry->boxes != NULL;
    geometry->built_from = read_elements(reader, geometry->primitive_count, 6, NULL, error);
    return geometry->built_from != NULL;
}

static bool read_triangles(RlReader *reader, RlGeometry *geometry, const GeometryLayout *layout,
                           GError **error) {
    size_t corners = (size_t)geometry->primitive_count * 3;
    if (layout->index_size != 0 && layout->index_size != 2 && layout->index_size != 4)
        return rl_fail(error, RL_ERROR_FORMAT, "an index has %u bytes", layout->index_size);
    if (layout->index_size == 0 && geometry->vertex_count < corners)
        return rl_fail(error, RL_ERROR_FORMAT, "%u triangles have only %u vertices and no indices",
                       geometry->primitive_count, geometry->vertex_count);
    const float *transform = layout->parts & RL_PART_TRANSFORM ? layout->transform : NULL;
    geometry->vertices = read_elements(reader, geometry->vertex_count, 3, transform, error);
    if (!geometry->vertices)
        return false;
    if (layout->parts & RL_PART_BUILT_FROM) {
        if (layout->parts & RL_PART_BUILT_FROM_TRANSFORM)
            transform = layout->built_from_transform;
        geometry->built_from = read_elements(reader, geometry->vertex_count, 3, transform, error);
        if (!geometry->built_from)
            return false;
    }
    if (layout->index_size == 0)
        return true;
    geometry->indices = read_indices(reader, corners, layout->index_size, error);
    return geometry->indices != NULL;
}

static bool read_geometries(RlReader *reader, RlBlas *blas, GError **error) {
    uint64_t primitives = 0;
    for (uint32_t i = 0; i < blas->geometry_count; i++) {
        RlGeometry *geometry = &blas->geometries[i];
        GeometryLayout layout = {0};
        if (!read_description(rl_rlcap_take_record(reader), geometry, &layout, error) ||
            !(blas->kind == RL_BOXES ? read_boxes : read_triangles)(reader, geometry, &layout,
                                                                    error))
            return false;
        primitives += geometry->primitive_count;
    }
    return primitives == blas->primitive_count ||
           rl_fail(error, RL_ERROR_FORMAT, "its number of primitives is not that of the summary");
}

/* Zeroed items for the `count` records that `reader` must hold, of `size` bytes or more. */
static void *allocate_for(RlReader reader, uint32_t count, size_t size, size_t item_size,
                          GError **error) {
    rl_reader_take(&reader, count, size);
    return rl_reader_check(&reader, error) ? rl_try_alloc(count, item_size, "a structure", error)
                                           : NULL;
}

bool rl_rlcap_parse_blas(GBytes *bytes, RlBlas *blas, GError **error) {
    RlReader reader = rl_reader_for_bytes(bytes, "its geometry data");
    blas->geometries =
        allocate_for(reader, blas->geometry_count, MIN_GEOMETRY_SIZE, sizeof(RlGeometry), error);
    if (!blas->geometries)
        return false;
    if (read_geometries(&reader, blas, error))
        return true;
    for (uint32_t i = 0; i < blas->geometry_count; i++)
        rl_geometry_clear(&blas->geometries[i]);
    g_clear_pointer(&blas->geometries, g_free);
    return false;
}

G_STATIC_ASSERT((int)RL_SLOT_DROPPED == RL_RLCAP_SLOT_DROPPED &&
                (int)RL_SLOT_GAP == RL_RLCAP_SLOT_GAP);

static bool read_instance(const uint8_t *row, const RlCapture *capture, RlInstance *instance) {
    rl_load_floats(row, instance->transform, 12);
    instance->blas_address = rl_load_u64(row + 48);
    instance->blas = rl_load_u32(row + 56);
    instance->custom_index = rl_load_u32(row + 60);
    instance->hit_group = rl_load_u32(row + 64);
    instance->mask = row[68];
    instance->flags = row[69];
    instance->slot = row[70];
    const RlBlas *blas = rl_capture_instance_blas(capture, instance);
    if (blas && instance->blas_address == 0)
        instance->blas_address = blas->base.build.address;
    return (blas || instance->blas == RL_NONE) && instance->slot <= RL_SLOT_GAP;
}

static bool read_instances(RlReader *reader, const RlCapture *capture, RlTlas *tlas,
                           GError **error) {
    const uint8_t *row = rl_reader_take(reader, tlas->instance_count, RL_RLCAP_INSTANCE_SIZE);
    for (uint32_t i = 0; row && i < tlas->instance_count; i++, row += RL_RLCAP_INSTANCE_SIZE) {
        if (!read_instance(row, capture, &tlas->instances[i]))
            return rl_fail(error, RL_ERROR_FORMAT, "instance %u has a BLAS or state out of range",
                           i);
        if (!row[71])
            continue;
        if (!tlas->instance_names)
            tlas->instance_names = rl_try_new(char *, tlas->instance_count, "names", error);
        if (!tlas->instance_names)
            return false;
        tlas->instance_names[i] = rl_rlcap_take_text(reader);
    }
    return rl_reader_check(reader, error);
}

bool rl_rlcap_parse_tlas(GBytes *bytes, const RlCapture *capture, RlTlas *tlas, GError **error) {
    RlReader reader = rl_reader_for_bytes(bytes, "its instance data");
    tlas->instances = allocate_for(reader, tlas->instance_count, RL_RLCAP_INSTANCE_SIZE,
                                   sizeof(RlInstance), error);
    if (!tlas->instances)
        return false;
    if (read_instances(&reader, capture, tlas, error))
        return true;
    for (uint32_t i = 0; tlas->instance_names && i < tlas->instance_count; i++)
        g_free(tlas->instance_names[i]);
    g_clear_pointer(&tlas->instance_names, g_free);
    g_clear_pointer(&tlas->instances, g_free);
    return false;
}

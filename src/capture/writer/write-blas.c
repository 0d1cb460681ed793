/* A BLAS: its geometries in a chunk, and its counts and bounds in the summary. */
#include "capture/writer/writer-private.h"

enum { VERTEX_FLOATS = 3, BOX_FLOATS = 6 };

/* A geometry's vertices or boxes, as the application lays them out. */
typedef struct {
    const uint8_t *start;
    size_t stride, floats;
    uint32_t given;  /* How many can be read. */
    uint32_t stored; /* More than that when unindexed triangles run past their vertices. */
} Elements;

static Elements elements_of(const RlGeometryDesc *geometry) {
    uint32_t count = geometry->primitive_count;
    if (geometry->kind == RL_BOXES) {
        size_t stride = geometry->box_stride ? geometry->box_stride : BOX_FLOATS * sizeof(float);
        return (Elements){geometry->boxes, stride, BOX_FLOATS, count, count};
    }
    size_t stride =
        geometry->vertex_stride ? geometry->vertex_stride : VERTEX_FLOATS * sizeof(float);
    Elements vertices = {geometry->vertices, stride, VERTEX_FLOATS, geometry->vertex_count,
                         geometry->vertex_count};
    if (geometry->index_type == RL_INDEX_NONE && vertices.given < count * 3) {
        vertices.stored = count * 3;
        if (vertices.given == 0 && vertices.start)
            vertices.given = vertices.stored;
    }
    return vertices;
}

static const char *find_fault(const RlGeometryDesc *geometry, RlGeometryKind kind) {
    if (geometry->kind != RL_TRIANGLES && geometry->kind != RL_BOXES)
        return "its kind is neither RL_TRIANGLES nor RL_BOXES";
    if (geometry->kind != kind)
        return "one BLAS cannot mix triangles and boxes";
    Elements elements = elements_of(geometry);
    if (elements.given > 0 && !elements.start)
        return kind == RL_BOXES ? "its boxes are NULL" : "its vertices are NULL";
    if (kind == RL_BOXES)
        return NULL;
    if ((unsigned)geometry->index_type > RL_INDEX_UINT32)
        return "its index type is not an RlIndexType";
    if (geometry->index_type != RL_INDEX_NONE && geometry->primitive_count && !geometry->indices)
        return "it has an index type, but its indices are NULL";
    if (elements.stored > RL_MAX_PRIMITIVES * 3)
        return "it has more vertices than the most triangles of a BLAS could use";
    return NULL;
}

static bool check_blas(RlWriter *writer, const RlBlasDesc *blas) {
    uint32_t index = writer->blases.count;
    if (!rl_writer_check_build(writer, &writer->blases, &blas->build, blas->lifetime,
                               blas->update_check) ||
        !rl_writer_check_reserved(writer, blas->reserved, sizeof blas->reserved, "RlBlasDesc"))
        return false;
    if (blas->geometry_count > RL_MAX_GEOMETRIES)
        return rl_writer_fail(writer, "BLAS %u: it has %u geometries, and the limit is %u", index,
                              blas->geometry_count, RL_MAX_GEOMETRIES);
    if (blas->geometry_count > 0 && !blas->geometries)
        return rl_writer_fail(writer, "BLAS %u: its geometries are NULL", index);
    uint64_t primitives = 0;
    for (uint32_t i = 0; i < blas->geometry_count; i++) {
        const RlGeometryDesc *geometry = &blas->geometries[i];
        const RlVertexRange *range = geometry->range;
        primitives += geometry->primitive_count;
        if (primitives > RL_MAX_PRIMITIVES)
            return rl_writer_fail(writer, "BLAS %u: it has more than the limit of %u primitives",
                                  index, RL_MAX_PRIMITIVES);
        const char *fault = find_fault(geometry, blas->geometries[0].kind);
        if (fault)
            return rl_writer_fail(writer, "BLAS %u, geometry %u: %s", index, i, fault);
        if (!rl_writer_check_reserved(writer, geometry->reserved, sizeof geometry->reserved,
                                      "RlGeometryDesc") ||
            (range && !rl_writer_check_reserved(writer, range->reserved, sizeof range->reserved,
                                                "RlVertexRange")))
            return false;
    }
    return true;
}

static uint32_t index_at(const RlGeometryDesc *geometry, size_t position) {
    const uint8_t *indices = geometry->indices;
    if (geometry->index_type == RL_INDEX_UINT16) {
        uint16_t narrow;
        memcpy(&narrow, indices + position * sizeof narrow, sizeof narrow);
        return narrow;
    }
    uint32_t index = (uint32_t)position;
    if (geometry->index_type == RL_INDEX_UINT32)
        memcpy(&index, indices + position * sizeof index, sizeof index);
    return index;
}

static void measure_triangles(RlExtent *bounds, const RlGeometryDesc *geometry) {
    Elements vertices = elements_of(geometry);
    for (size_t triangle = 0; triangle < geometry->primitive_count; triangle++) {
        float corners[3 * VERTEX_FLOATS];
        size_t corner = 0;
        for (; corner < 3; corner++) {
            uint32_t index = index_at(geometry, triangle * 3 + corner);
            if (index >= vertices.given)
                break;
            memcpy(corners + corner * VERTEX_FLOATS, vertices.start + index * vertices.stride,
                   VERTEX_FLOATS * sizeof(float));
        }
        if (corner == 3)
            rl_extent_add(bounds, corners, 3, geometry->transform);
    }
}

static void measure_boxes(RlExtent *bounds, const RlGeometryDesc *geometry) {
    Elements boxes = elements_of(geometry);
    for (size_t i = 0; i < boxes.given; i++) {
        float ends[BOX_FLOATS];
        memcpy(ends, boxes.start + i * boxes.stride, sizeof ends);
        if (ends[0] <= ends[3] && ends[1] <= ends[4] && ends[2] <= ends[5])
            rl_extent_add(bounds, ends, 2, NULL);
    }
}

static void put_elements(RlBuffer *out, const Elements *elements) {
    static const float inactive[BOX_FLOATS] = {NAN, NAN, NAN, NAN, NAN, NAN};
    size_t size = elements->floats * sizeof(float);
    uint8_t *room = rl_buffer_extend(out, elements->stored, size);
    for (size_t i = 0; room && i < elements->stored; i++) {
        const void *element = inactive;
        if (i < elements->given)
            element = elements->start + i * elements->stride;
        rl_store_words(room + i * size, element, elements->floats);
    }
}

static void put_indices(RlBuffer *out, const RlGeometryDesc *geometry, size_t index_size) {
    size_t count = (size_t)geometry->primitive_count * 3;
    uint8_t *room = rl_buffer_extend(out, count, index_size);
    for (size_t i = 0; room && i < count; i++) {
        uint32_t index = index_at(geometry, i);
        for (size_t byte = 0; byte < index_size; byte++)
            *room++ = (uint8_t)(index >> byte * 8);
    }
}

static void put_range(RlBuffer *out, const RlVertexRange *range) {
    size_t start = rl_buffer_begin_record(out);
    if (range && range->known) {
        rl_buffer_put_u32(out, range->first_vertex);
        rl_buffer_put_u32(out, range->max_vertex);
        rl_buffer_put_u32(out, range->index_base);
        rl_buffer_put_u32(out, range->unread);
    }
    rl_buffer_end_record(out, start);
}

static void put_geometry(RlBuffer *out, const RlGeometryDesc *geometry) {
    bool triangles = geometry->kind == RL_TRIANGLES;
    const float *transform = triangles ? geometry->transform : NULL;
    const float *old_transform =
        triangles && geometry->built_from ? geometry->built_from_transform : NULL;
    uint32_t index_size = triangles ? (uint32_t)geometry->index_type * 2 : 0;
    Elements elements = elements_of(geometry);

    size_t start = rl_buffer_begin_record(out);
    rl_buffer_put_text(out, geometry->name);
    rl_buffer_put_u32(out, geometry->flags);
    rl_buffer_put_u32(out, geometry->color);
    rl_buffer_put_u32(out, geometry->primitive_count);
    rl_buffer_put_u32(out, triangles ? elements.stored : 0);
    rl_buffer_put_u32(out, index_size);
    rl_buffer_put_u32(out, (transform ? RL_PART_TRANSFORM : 0U) |
                               (geometry->built_from ? RL_PART_BUILT_FROM : 0U) |
                               (old_transform ? RL_PART_BUILT_FROM_TRANSFORM : 0U));
    if (transform)
        rl_buffer_put_floats(out, transform, 12);
    if (old_transform)
        rl_buffer_put_floats(out, old_transform, 12);
    put_range(out, triangles ? geometry->range : NULL);
    rl_buffer_end_record(out, start);

    put_elements(out, &elements);
    if (geometry->built_from) {
        elements.start = geometry->built_from;
        put_elements(out, &elements);
    }
    if (index_size)
        put_indices(out, geometry, index_size);
}

uint32_t rl_writer_add_blas_again(RlWriter *writer, const RlBlasDesc *blas, RlGeometryKind kind,
                                  bool damaged) {
    if (!rl_writer_accepts(writer, blas, "rl_writer_add_blas") || !check_blas(writer, blas))
        return RL_NONE;
    RlBlasFacts facts = {.bounds = RL_EXTENT_EMPTY, .kind = kind, .last_user = RL_NONE};
    for (uint32_t i = 0; i < blas->geometry_count; i++) {
        const RlGeometryDesc *geometry = &blas->geometries[i];
        facts.kind = geometry->kind;
        facts.primitive_count += geometry->primitive_count;
        if (geometry->kind == RL_BOXES)
            measure_boxes(&facts.bounds, geometry);
        else
            measure_triangles(&facts.bounds, geometry);
        put_geometry(&writer->chunk, geometry);
    }
    RlRecordList *list = &writer->blases;
    rl_writer_emit(writer, RL_CHUNK_BLAS, (RlChunkLabel){.owner = list->count});
    rl_buffer_append(&writer->blas_facts, &facts, sizeof facts);

    size_t start = rl_buffer_begin_record(&list->bytes);
    rl_writer_put_structure(writer, list, blas->name, &blas->build, &facts.bounds, damaged);
    rl_buffer_put_u32(&list->bytes, facts.kind);
    rl_buffer_put_u32(&list->bytes, blas->geometry_count);
    rl_buffer_put_u32(&list->bytes, facts.primitive_count);
    rl_buffer_put_lifetime(&list->bytes, blas->lifetime);
    rl_buffer_put_update_check(&list->bytes, blas->update_check);
    rl_buffer_end_record(&list->bytes, start);
    rl_writer_check_memory(writer, !list->bytes.failed && !writer->blas_facts.failed);
    return rl_writer_failed(writer) ? RL_NONE : list->count++;
}

uint32_t rl_writer_add_blas(RlWriter *writer, const RlBlasDesc *blas) {
    return rl_writer_add_blas_again(writer, blas, RL_TRIANGLES, false);
}

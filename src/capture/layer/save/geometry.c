#include "capture/layer/save/geometry.h"

#include <math.h>
#include <string.h>

/* Unused vertices before a geometry's first are kept, and with them its indices as given, unless
 * there are this many more than it uses: then they belong to others that share the buffer. */
enum { MOST_SPARE_VERTICES = 1024, BOX_FLOATS = 6, TRANSFORM_FLOATS = 12 };

/* One geometry in one block. */
typedef struct {
    const RlInputGeometry *input;
    const uint8_t *bytes;
} Source;

/* The vertices that are stored. */
typedef struct {
    uint32_t first, count;
} Span;

static float *inactive_floats(RlScratch *scratch, size_t count) {
    float *floats = rl_scratch_keep(scratch, rl_allocate(count, sizeof *floats));
    for (size_t i = 0; floats && i < count; i++)
        floats[i] = NAN;
    return floats;
}

/* NULL if it is past what was copied. */
static const uint8_t *element_at(Source source, uint64_t index, size_t size) {
    uint64_t offset = index * source.input->stride;
    return offset + size <= source.input->data.size
               ? source.bytes + source.input->data.offset + offset
               : NULL;
}

/* As the program gave it, or UINT32_MAX if it is past the end of its buffer. */
static uint32_t given_index_at(Source source, size_t corner) {
    const RlInputGeometry *input = source.input;
    uint32_t index = 0;
    if ((corner + 1) * input->index_bytes > input->indices.size)
        return UINT32_MAX;
    memcpy(&index, source.bytes + input->indices.offset + corner * input->index_bytes,
           input->index_bytes);
    return index;
}

/* UINT32_MAX if the corner has no vertex. */
static uint32_t index_at(Source source, size_t corner) {
    uint32_t index = given_index_at(source, corner);
    return index < source.input->vertex_limit ? index : UINT32_MAX;
}

static Span find_span(Source source, bool *cut_short) {
    size_t corners = (size_t)source.input->primitive_count * 3;
    if (!source.input->index_bytes)
        return (Span){0, (uint32_t)corners};
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (size_t corner = 0; corner < corners; corner++) {
        uint32_t index = index_at(source, corner);
        *cut_short |= index == UINT32_MAX;
        lowest = RL_MIN(lowest, index);
        highest = index == UINT32_MAX ? highest : RL_MAX(highest, index);
    }
    if (lowest > highest)
        return (Span){0};
    uint32_t first = lowest > (uint64_t)highest - lowest + MOST_SPARE_VERTICES ? lowest : 0;
    return (Span){first, highest - first + 1};
}

static float *read_vertices(Source source, Span span, RlScratch *scratch, bool *cut_short) {
    const RlInputGeometry *input = source.input;
    float *vertices = inactive_floats(scratch, (size_t)span.count * 3);
    size_t count = input->gathered ? (size_t)input->primitive_count * 3 : span.count;
    for (size_t i = 0; vertices && i < count; i++) {
        size_t vertex = input->gathered ? index_at(source, i) - span.first : i;
        const uint8_t *bytes = element_at(source, input->gathered ? i : span.first + i,
                                          rl_vertex_bytes(input->format));
        *cut_short |= !bytes;
        if (bytes && vertex < span.count)
            rl_vertex_decode(input->format, bytes, vertices + vertex * 3);
    }
    return vertices;
}

static const float *read_transform(Source source, RlScratch *scratch) {
    RlPart part = source.input->transform;
    return part.size == TRANSFORM_FLOATS * sizeof(float)
               ? rl_scratch_copy(scratch, source.bytes + part.offset, 1, part.size)
               : NULL;
}

static bool read_indices(Source source, Span span, RlGeometryDesc *desc, RlScratch *scratch) {
    size_t corners = (size_t)desc->primitive_count * 3;
    bool wide = source.input->index_bytes == 4;
    void *indices = rl_scratch_keep(scratch, rl_allocate(corners, wide ? 4 : 2));
    for (size_t corner = 0; indices && corner < corners; corner++) {
        uint32_t index = given_index_at(source, corner);
        if (corner < source.input->indices.size / source.input->index_bytes)
            index -= span.first;
        if (wide)
            ((uint32_t *)indices)[corner] = index;
        else
            ((uint16_t *)indices)[corner] = (uint16_t)index;
    }
    desc->index_type = wide ? RL_INDEX_UINT32 : RL_INDEX_UINT16;
    desc->indices = indices;
    return indices != NULL;
}

static const RlVertexRange *describe_range(Source source, Span span, RlScratch *scratch) {
    const RlInputGeometry *input = source.input;
    uint32_t read = input->primitive_count;
    if (input->index_bytes)
        read = (uint32_t)(input->indices.size / input->index_bytes / 3);
    while (!input->index_bytes && read &&
           !element_at(source, read * UINT64_C(3) - 1, rl_vertex_bytes(input->format)))
        read--;
    const RlVertexRange range = {input->first_vertex, input->max_vertex, span.first,
                                 input->primitive_count - read, .known = true};
    return rl_scratch_copy(scratch, &range, 1, sizeof range);
}

static float *read_boxes(Source source, RlScratch *scratch, bool *cut_short) {
    float *boxes = inactive_floats(scratch, (size_t)source.input->primitive_count * BOX_FLOATS);
    for (size_t i = 0; boxes && i < source.input->primitive_count; i++) {
        const uint8_t *bytes = element_at(source, i, BOX_FLOATS * sizeof(float));
        *cut_short |= !bytes;
        if (bytes)
            memcpy(boxes + i * BOX_FLOATS, bytes, BOX_FLOATS * sizeof(float));
    }
    return boxes;
}

/* The same geometry at the last full build; it has no bytes if that is not known. */
static Source find_origin(const RlBuild *build, uint32_t index) {
    const uint8_t *bytes = build->info.is_update ? rl_contents_read(build->origin) : NULL;
    if (!bytes || index >= build->origin.inputs->geometry_count)
        return (Source){0};
    const RlInputGeometry *then = &build->origin.inputs->geometries[index];
    const RlInputGeometry *now = &build->contents.inputs->geometries[index];
    bool same = then->type == now->type && then->primitive_count == now->primitive_count;
    return (Source){then, same ? bytes : NULL};
}

bool rl_describe_geometry(const RlBuild *build, uint32_t index, RlGeometryDesc *desc,
                          RlScratch *scratch, bool *cut_short) {
    Source source = {&build->contents.inputs->geometries[index],
                     rl_block_bytes(build->contents.block)};
    Source origin = find_origin(build, index);
    *desc = (RlGeometryDesc){
        .kind = source.input->type == VK_GEOMETRY_TYPE_AABBS_KHR ? RL_BOXES : RL_TRIANGLES,
        .flags = source.input->flags,
        .primitive_count = source.input->primitive_count,
    };
    if (!desc->primitive_count)
        return true;
    if (desc->kind == RL_BOXES) {
        desc->boxes = read_boxes(source, scratch, cut_short);
        desc->built_from = origin.bytes ? read_boxes(origin, scratch, cut_short) : NULL;
        return desc->boxes != NULL;
    }
    Span span = find_span(source, cut_short);
    desc->vertex_count = span.count;
    desc->range = describe_range(source, span, scratch);
    desc->vertices = read_vertices(source, span, scratch, cut_short);
    desc->transform = read_transform(source, scratch);
    if (origin.bytes) {
        desc->built_from = read_vertices(origin, span, scratch, cut_short);
        desc->built_from_transform = read_transform(origin, scratch);
    }
    return desc->vertices &&
           (!source.input->index_bytes || read_indices(source, span, desc, scratch));
}

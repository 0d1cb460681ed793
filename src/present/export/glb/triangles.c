#include "present/export/glb/triangles.h"

#include "base/number-map.h"
#include "base/random.h"

enum { BOX_INDICES = 36, POSITION_SIZE = 12 };

typedef struct {
    RlBuffer *buffer;
    RlGlbTriangles *out;
    RlNumberMap vertices;         /* By the hash of their position. */
    size_t next_index, positions; /* Offsets in the buffer. */
} Welder;

static void add_corner(Welder *welder, const float point[3]) {
    uint32_t bits[3];
    uint8_t stored[POSITION_SIZE];
    memcpy(bits, point, sizeof bits);
    rl_store_words(stored, bits, 3);
    RlBuffer *buffer = welder->buffer;
    if (buffer->failed)
        return;
    uint64_t key = rl_mix64(bits[0] | (uint64_t)bits[1] << 32) + ((uint64_t)bits[2] << 32);
    uint32_t *vertex;
    while ((vertex = rl_number_map_entry(&welder->vertices, key++, NULL)) && *vertex != RL_NONE &&
           memcmp(buffer->items + welder->positions + *vertex * sizeof stored, stored,
                  sizeof stored) != 0)
        continue;
    if (!vertex) {
        buffer->failed = true;
        return;
    }
    bool is_new = *vertex == RL_NONE;
    if (is_new)
        *vertex = welder->out->vertex_count++;
    rl_store_u32(buffer->items + welder->next_index, *vertex);
    welder->next_index += sizeof(uint32_t);
    if (is_new) {
        rl_buffer_append(buffer, stored, sizeof stored);
        rl_box_add_point(&welder->out->bounds, point);
    }
}

static bool add_box(Welder *welder, const RlGeometry *geometry, uint32_t primitive) {
    /* Counter-clockwise from outside. */
    static const uint8_t corners[BOX_INDICES] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5,
                                                 0, 1, 5, 0, 5, 4, 2, 6, 7, 2, 7, 3,
                                                 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    RlBox box = rl_geometry_primitive_box(geometry, primitive);
    if (rl_box_is_empty(&box))
        return false;
    for (size_t i = 0; i < BOX_INDICES; i++) {
        float point[3];
        rl_box_corner(&box, corners[i], point);
        add_corner(welder, point);
    }
    return true;
}

static bool add_triangle(Welder *welder, const RlGeometry *geometry, uint32_t primitive) {
    const float *corners[3];
    if (!rl_geometry_triangle(geometry, primitive, corners))
        return false;
    for (size_t i = 0; i < 3; i++)
        add_corner(welder, corners[i]);
    return true;
}

bool rl_glb_put_triangles(const RlGeometry *geometry, const float spare_point[3], RlBuffer *buffer,
                          RlGlbTriangles *out, GError **error) {
    uint32_t per_primitive = geometry->boxes ? BOX_INDICES : 3;
    uint64_t indices = (uint64_t)geometry->primitive_count * per_primitive;
    if (buffer->count + indices * sizeof(uint32_t) > UINT32_MAX)
        return rl_fail(error, RL_ERROR_LIMIT, "the geometry is past the 4 GiB that a .glb holds");
    *out = (RlGlbTriangles){
        .offset = buffer->count, .index_count = (uint32_t)indices, .bounds = RL_BOX_EMPTY};
    rl_buffer_extend(buffer, indices, sizeof(uint32_t));
    Welder welder = {buffer, out, {0}, out->offset, buffer->count};
    for (uint32_t primitive = 0; primitive < geometry->primitive_count; primitive++) {
        if ((geometry->boxes ? add_box : add_triangle)(&welder, geometry, primitive))
            continue;
        out->inactive++;
        for (uint32_t i = 0; i < per_primitive; i++)
            add_corner(&welder, spare_point);
    }
    rl_number_map_clear(&welder.vertices);
    return !buffer->failed || rl_fail(error, RL_ERROR_MEMORY, "not enough memory for the meshes");
}

#include "present/export/glb/triangles.h"

#include "base/random.h"

enum { BOX_INDICES = 36, POSITION_SIZE = 12 };

typedef struct {
    RlBuffer *buffer;
    RlGlbTriangles *out;
    uint32_t *table; /* Vertex numbers plus 1, by the hash of their position. */
    size_t mask;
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
    size_t place = rl_mix64(rl_mix64(bits[0] | (uint64_t)bits[1] << 32) + bits[2]) & welder->mask;
    while (welder->table[place] &&
           memcmp(buffer->data + welder->positions + (welder->table[place] - 1) * sizeof stored,
                  stored, sizeof stored) != 0)
        place = (place + 1) & welder->mask;
    bool is_new = !welder->table[place];
    if (is_new)
        welder->table[place] = ++welder->out->vertex_count;
    rl_store_u32(buffer->data + welder->next_index, welder->table[place] - 1);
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
    if (buffer->size + indices * sizeof(uint32_t) > UINT32_MAX)
        return rl_fail(error, RL_ERROR_LIMIT, "the geometry is past the 4 GiB that a .glb holds");
    uint64_t most_vertices = geometry->boxes ? (uint64_t)geometry->primitive_count * 8
                                             : MIN(indices, geometry->vertex_count);
    size_t table_size = (size_t)2 << g_bit_storage(most_vertices + 1);
    g_autofree uint32_t *table = rl_try_new(uint32_t, table_size, "vertices", error);
    if (!table)
        return false;
    *out = (RlGlbTriangles){
        .offset = buffer->size, .index_count = (uint32_t)indices, .bounds = RL_BOX_EMPTY};
    rl_buffer_extend(buffer, indices, sizeof(uint32_t));
    Welder welder = {buffer, out, table, table_size - 1, out->offset, buffer->size};
    for (uint32_t primitive = 0; primitive < geometry->primitive_count; primitive++) {
        if ((geometry->boxes ? add_box : add_triangle)(&welder, geometry, primitive))
            continue;
        out->inactive++;
        for (uint32_t i = 0; i < per_primitive; i++)
            add_corner(&welder, spare_point);
    }
    return !buffer->failed || rl_fail(error, RL_ERROR_MEMORY, "not enough memory for the meshes");
}

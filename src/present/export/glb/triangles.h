/* A geometry as the indexed triangles of a glTF primitive. */
#pragma once

#include "capture/writer/buffer.h"
#include "core/model/structure.h"

typedef struct {
    size_t offset; /* Of its 32-bit indices, which its positions follow. */
    uint32_t index_count, vertex_count;
    RlBox bounds;
    uint32_t inactive;
} RlGlbTriangles;

/* Appends a geometry that has primitives. Equal positions become one vertex, so that the mesh is
 * connected in an editor. A procedural box becomes its 12 faces. An inactive primitive shrinks to
 * `spare_point`, which keeps the others' numbers. */
bool rl_glb_put_triangles(const RlGeometry *geometry, const float spare_point[3], RlBuffer *buffer,
                          RlGlbTriangles *out, GError **error);

/* Decodes Draco meshes, whose library has no C interface. */
#pragma once

#include <raylens/types.h>

RL_BEGIN_DECLS

typedef struct RlDracoMesh RlDracoMesh;

/* Returns NULL and fills `error` on failure. */
RlDracoMesh *rl_draco_decode(const uint8_t *data, size_t size, RlError *error);
void rl_draco_free(RlDracoMesh *mesh);

uint32_t rl_draco_vertex_count(const RlDracoMesh *mesh);
uint32_t rl_draco_triangle_count(const RlDracoMesh *mesh);
void rl_draco_read_indices(const RlDracoMesh *mesh, uint32_t *indices);

/* Fills `components` floats for each vertex. False if there is no such attribute. */
bool rl_draco_read_attribute(RlDracoMesh *mesh, uint32_t id, unsigned components, bool normalized,
                             float *out);

RL_END_DECLS

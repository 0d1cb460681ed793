/* The triangles and vertex attributes of one glTF primitive, plain or compressed. */
#pragma once

#include "load/import/gltf/document.h"
#include "load/import/gltf/draco.h"

typedef struct {
    const cJSON *object;
    const cJSON *weights; /* The first weight of the morph targets, or NULL. */
    uint32_t triangle_count, vertex_count;
    uint32_t *indices;
    /* Primitives often share one long accessor. Then only the elements in use become vertices, and
     * these are their positions in it. */
    uint32_t *elements;
    uint32_t element_count;
    RlDracoMesh *draco;
    bool empty; /* Why it did not open: it has no triangle. */
} RlGltfPrimitive;

/* False if it has no triangles, or on failure. Clear it in either case. */
bool rl_gltf_primitive_open(RlGltf *gltf, const cJSON *object, const cJSON *weights,
                            RlGltfPrimitive *primitive);
void rl_gltf_primitive_clear(RlGltfPrimitive *primitive);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlGltfPrimitive, rl_gltf_primitive_clear)

/* `components` floats for each vertex, with the morph targets applied. NULL if there is no such
 * attribute, or on failure. Free it with g_free. */
float *rl_gltf_primitive_read(RlGltf *gltf, const RlGltfPrimitive *primitive, const char *name,
                              unsigned components);

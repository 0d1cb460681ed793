/* The hierarchy of a glTF file: which nodes are shown, and where each is. */
#pragma once

#include "load/import/gltf/document.h"

typedef struct {
    float (*world)[12]; /* For every node, since joints may lie outside the scene. */
    bool *hidden;       /* For every node: whether it, or one above it, is not visible. */
    GArray *shown;      /* uint32_t: the default scene's nodes, depth first. */
} RlGltfNodes;

/* Fails unless the nodes form trees. Clear it in either case. */
bool rl_gltf_nodes_read(RlGltf *gltf, RlGltfNodes *nodes);
void rl_gltf_nodes_clear(RlGltfNodes *nodes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RlGltfNodes, rl_gltf_nodes_clear)

/* Translation, rotation as a quaternion with w last, and scale. */
typedef struct {
    float translation[3], rotation[4], scale[3];
} RlGltfPlacement;

#define RL_GLTF_UNMOVED ((RlGltfPlacement){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

void rl_gltf_compose(const RlGltfPlacement *placement, float transform[12]);
/* From glTF's 4x4 matrix, which is stored column by column. */
void rl_gltf_transpose(const float matrix[16], float transform[12]);

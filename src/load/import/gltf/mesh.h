/* A glTF mesh, in one pose, as a BLAS. */
#pragma once

#include "load/import/gltf/document.h"

typedef struct {
    const cJSON *weights; /* The first weight of the morph targets, or NULL. */
    const float *joints;  /* NULL, or a transform for each joint from the mesh to the world. */
    uint32_t joint_count;
} RlGltfPose;

/* Adds the next BLAS to the scene, and returns the flags that its instances need. */
uint8_t rl_gltf_add_mesh(RlGltf *gltf, const cJSON *mesh, const RlGltfPose *pose);

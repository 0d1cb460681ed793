/* Typed elements in a glTF buffer, with sparse replacements and normalization applied. */
#pragma once

#include "load/import/gltf/document.h"

typedef struct {
    const uint8_t *data; /* NULL when every element is zero. */
    size_t stride;
    unsigned type; /* glTF's component type. */
} RlGltfArray;

typedef struct {
    uint32_t count;
    unsigned components;
    bool normalized;
    RlGltfArray dense;
    uint32_t sparse_count;
    RlGltfArray sparse_indices, sparse_values;
} RlGltfAccessor;

/* Checks the accessor that a member names, which must have that many components, against its
 * buffers. False if there is no such member, or on failure. */
bool rl_gltf_accessor_open(RlGltf *gltf, const cJSON *object, const char *key, unsigned components,
                           RlGltfAccessor *accessor);

/* How many components the accessor that a member names has; 0 if there is none that can be read. */
unsigned rl_gltf_accessor_components(RlGltf *gltf, const cJSON *object, const char *key);

/* For an accessor whose length decides how many triangles or instances there are. One with no data
 * may claim any length, so its zeros weigh heavily on the allowance. */
bool rl_gltf_accessor_pay_for_zeros(RlGltf *gltf, const RlGltfAccessor *accessor);

/* Whether it holds unsigned integers, as indices must be. */
bool rl_gltf_accessor_has_indices(const RlGltfAccessor *accessor);

/* These take an element below `count`. */
void rl_gltf_accessor_read(const RlGltfAccessor *accessor, uint32_t element, float *out);

uint32_t rl_gltf_accessor_read_index(const RlGltfAccessor *accessor, uint32_t element);

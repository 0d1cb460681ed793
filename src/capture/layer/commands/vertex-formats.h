/* The formats of vertex positions that drivers accept for builds. */
#pragma once

#include <vulkan/vulkan.h>

typedef struct RlVertexFormat RlVertexFormat;

/* NULL if we cannot read it. */
const RlVertexFormat *rl_vertex_format(VkFormat format);
/* The bytes that hold x, y and z; a fourth component is not read. */
uint32_t rl_vertex_bytes(const RlVertexFormat *format);
void rl_vertex_decode(const RlVertexFormat *format, const uint8_t *bytes, float position[3]);

/* Bytes for an index, 0 for VK_INDEX_TYPE_NONE_KHR. */
uint32_t rl_index_bytes(VkIndexType type);

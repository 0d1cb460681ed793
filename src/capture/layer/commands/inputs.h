/* The inputs of one build: where the program has them, and where they go in a block of ours. */
#pragma once

#include "capture/layer/commands/gather.h"
#include "capture/layer/commands/readings.h"
#include "capture/layer/commands/vertex-formats.h"
#include "capture/layer/objects/buffers.h"
#include "capture/layer/storage.h"

typedef enum { RL_LEVEL_UNKNOWN, RL_LEVEL_TOP, RL_LEVEL_BOTTOM } RlLevel;

/* Bytes of the block. There are fewer than the build names if its buffer ends first. */
typedef struct {
    VkDeviceSize offset, size;
} RlPart;

typedef struct {
    VkGeometryTypeKHR type;
    VkGeometryFlagsKHR flags;
    uint32_t primitive_count, index_bytes;
    uint32_t first_vertex, max_vertex;
    const RlVertexFormat *format;
    VkDeviceSize stride;
    RlPart data, indices, transform; /* `data` is vertices, boxes or instances. */
    uint64_t vertex_limit;           /* Indices from here on have no vertex in `data`. */
    bool gathered;                   /* `data` has a vertex for each index, in their order. */
} RlInputGeometry;

/* Read-only once its command is recorded. */
typedef struct {
    RlRefCount references;
    RlLevel level;
    VkBuildAccelerationStructureFlagsKHR flags;
    VkDeviceSize size; /* What the driver needs for the result, or 0. */
    RlClock clock;
    bool has_compacted_size;
    const char *unknown; /* NULL, or it completes "The contents are unknown because ...". */
    uint32_t geometry_count;
    RlInputGeometry geometries[];
} RlInputs;

#define RL_FOREIGN_GEOMETRY "they have a kind of geometry that Raylens does not record"

RlLevel rl_level_of(VkAccelerationStructureTypeKHR type);

/* `reason` is not copied. NULL if there is no memory. */
RlInputs *rl_inputs_unknown(RlLevel level, const char *reason);
/* The same, with the level and the flags of a build. */
RlInputs *rl_inputs_unread(const VkAccelerationStructureBuildGeometryInfoKHR *info,
                           const char *reason);
/* Accepts NULL. */
void rl_inputs_unref(RlInputs *inputs);

typedef RL_ARRAY(RlGatherJob) RlGatherJobs;

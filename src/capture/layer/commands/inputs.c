#include "capture/layer/commands/inputs.h"

#include "capture/layer/commands/commands.h"
#include "capture/layer/queue/trigger.h"
#include "capture/writer/limits.h"

enum { ALIGNMENT = 16, INSTANCE_BYTES = sizeof(VkAccelerationStructureInstanceKHR) };

/* Some programs keep all meshes in one buffer, and give its whole length for each. Past these
 * bounds we fetch just the vertices that the indices name. */
enum { GATHER_FROM_BYTES = 256 << 10, GATHER_FROM_RATIO = 4 };

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset;
    RlPart *part;
} Read;

typedef struct {
    RlCommands *commands;
    RlInputs *inputs;
    uint64_t primitive_count;
    RL_ARRAY(Read) reads;
    RlGatherJobs *jobs;
    VkDeviceSize size;
} Plan;

static const char no_memory[] = "there was no memory to copy them to";

RlLevel rl_level_of(VkAccelerationStructureTypeKHR type) {
    return type == VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR      ? RL_LEVEL_TOP
           : type == VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR ? RL_LEVEL_BOTTOM
                                                                     : RL_LEVEL_UNKNOWN;
}

RlInputs *rl_inputs_unknown(RlLevel level, const char *reason) {
    RlInputs *inputs = rl_new(RlInputs);
    if (inputs) {
        inputs->level = level;
        inputs->unknown = reason;
    }
    return inputs;
}

RlInputs *rl_inputs_unread(const VkAccelerationStructureBuildGeometryInfoKHR *info,
                           const char *reason) {
    RlInputs *inputs = rl_inputs_unknown(rl_level_of(info->type), reason);
    if (inputs)
        inputs->flags = info->flags;
    return inputs;
}

void rl_inputs_unref(RlInputs *inputs) {
    if (inputs && rl_ref_release(&inputs->references))
        free(inputs);
}

static VkDeviceSize reserve(Plan *plan, VkDeviceSize size) {
    VkDeviceSize offset = (plan->size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    plan->size = offset + size;
    return offset;
}

static bool may_gather(const Plan *plan, uint64_t count) {
    return !plan->commands->conditional && rl_gather_prepare(plan->commands->device, count);
}

static bool locate(Plan *plan, VkDeviceAddress address, RlBufferPlace *place) {
    if (rl_buffer_at(plan->commands->device, address, &plan->commands->held, place))
        return true;
    plan->inputs->unknown = "an input's address is in no buffer";
    return false;
}

static void plan_read(Plan *plan, RlPart *part, VkDeviceAddress address, VkDeviceSize size) {
    RlBufferPlace place;
    if (!locate(plan, address, &place))
        return;
    part->size = RL_MIN(size, place.available);
    if (!rl_array_add(&plan->reads, (Read){place.buffer, place.offset, part}))
        plan->inputs->unknown = no_memory;
}

/* The job's output is relative to the block until there is one. */
static void plan_gather(Plan *plan, RlInputGeometry *geometry, RlGatherJob job) {
    geometry->stride = (VkDeviceSize)job.words * 4;
    geometry->data.size = job.count * geometry->stride;
    job.output = geometry->data.offset = reserve(plan, geometry->data.size);
    if (!rl_array_add(plan->jobs, job))
        plan->inputs->unknown = no_memory;
}

static void plan_indexed_vertices(Plan *plan, RlInputGeometry *geometry, VkDeviceAddress first,
                                  VkDeviceAddress indices, uint32_t max_vertex) {
    RlBufferPlace place;
    if (!locate(plan, first, &place))
        return;
    uint32_t bytes = rl_vertex_bytes(geometry->format), words = (bytes + 3) / 4;
    VkDeviceSize stride = geometry->stride;
    VkDeviceSize size = RL_MIN(max_vertex * stride + bytes, place.available);
    uint64_t corners = geometry->indices.size / geometry->index_bytes;
    geometry->vertex_limit = size < bytes ? 0 : stride ? (size - bytes) / stride + 1 : 1;
    geometry->gathered = size > GATHER_FROM_BYTES &&
                         size > GATHER_FROM_RATIO * plan->primitive_count * 3 * words * 4 &&
                         (first | stride) % 4 == 0 && geometry->index_bytes > 1 &&
                         may_gather(plan, corners);
    if (geometry->gathered)
        plan_gather(plan, geometry,
                    (RlGatherJob){indices, first, 0, (uint32_t)corners, geometry->index_bytes,
                                  (uint32_t)stride, words, (uint32_t)(geometry->vertex_limit - 1)});
    else
        plan_read(plan, &geometry->data, first, size);
}

static void plan_triangles(Plan *plan, RlInputGeometry *geometry,
                           const VkAccelerationStructureGeometryTrianglesDataKHR *given,
                           const VkAccelerationStructureBuildRangeInfoKHR *range) {
    geometry->format = rl_vertex_format(given->vertexFormat);
    geometry->index_bytes = rl_index_bytes(given->indexType);
    geometry->stride = given->vertexStride;
    geometry->first_vertex = range->firstVertex;
    geometry->max_vertex = given->maxVertex;
    if (!geometry->format) {
        plan->inputs->unknown = "their vertices have a format that Raylens cannot read";
        return;
    }
    if (given->transformData.deviceAddress)
        plan_read(plan, &geometry->transform,
                  given->transformData.deviceAddress + range->transformOffset,
                  sizeof(VkTransformMatrixKHR));
    uint64_t corners = (uint64_t)range->primitiveCount * 3;
    VkDeviceAddress first = given->vertexData.deviceAddress + range->firstVertex * geometry->stride;
    if (geometry->index_bytes) {
        VkDeviceAddress indices = given->indexData.deviceAddress + range->primitiveOffset;
        plan_read(plan, &geometry->indices, indices, corners * geometry->index_bytes);
        /* maxVertex should count from the buffer's start, but many count from firstVertex. */
        plan_indexed_vertices(plan, geometry, first, indices, given->maxVertex);
    } else {
        geometry->vertex_limit = corners;
        plan_read(plan, &geometry->data, first + range->primitiveOffset,
                  (corners - 1) * geometry->stride + rl_vertex_bytes(geometry->format));
    }
}

static void plan_instances(Plan *plan, RlInputGeometry *geometry,
                           const VkAccelerationStructureGeometryInstancesDataKHR *given,
                           const VkAccelerationStructureBuildRangeInfoKHR *range) {
    VkDeviceAddress first = given->data.deviceAddress + range->primitiveOffset;
    geometry->stride = INSTANCE_BYTES;
    if (plan->inputs->flags & VK_BUILD_ACCELERATION_STRUCTURE_MOTION_BIT_NV)
        plan->inputs->unknown = "they have motion instances, of VK_NV_ray_tracing_motion_blur";
    else if (!given->arrayOfPointers)
        plan_read(plan, &geometry->data, first, range->primitiveCount * geometry->stride);
    else if (may_gather(plan, range->primitiveCount))
        plan_gather(plan, geometry,
                    (RlGatherJob){.keys = first,
                                  .count = range->primitiveCount,
                                  .key_bytes = sizeof(VkDeviceAddress),
                                  .words = INSTANCE_BYTES / 4});
    else
        plan->inputs->unknown = "the pointers to their instances could not be followed";
}

static void plan_geometry(Plan *plan, RlInputGeometry *geometry,
                          const VkAccelerationStructureGeometryKHR *given,
                          const VkAccelerationStructureBuildRangeInfoKHR *range) {
    *geometry = (RlInputGeometry){given->geometryType, given->flags, range->primitiveCount};
    if (!range->primitiveCount)
        return;
    if (geometry->type == VK_GEOMETRY_TYPE_TRIANGLES_KHR) {
        plan_triangles(plan, geometry, &given->geometry.triangles, range);
    } else if (geometry->type == VK_GEOMETRY_TYPE_INSTANCES_KHR) {
        plan_instances(plan, geometry, &given->geometry.instances, range);
    } else if (geometry->type == VK_GEOMETRY_TYPE_AABBS_KHR) {
        geometry->stride = given->geometry.aabbs.stride;
        plan_read(plan, &geometry->data,
                  given->geometry.aabbs.data.deviceAddress + range->primitiveOffset,
                  (range->primitiveCount - 1) * geometry->stride + sizeof(VkAabbPositionsKHR));
    } else {
        plan->inputs->unknown = RL_FOREIGN_GEOMETRY;
    }
}

static int compare_reads(const void *a, const void *b) {
    const Read *first = a, *second = b;
    if (first->buffer != second->buffer)
        return RL_ORDER(RL_KEY(first->buffer), RL_KEY(second->buffer));
    return RL_ORDER(first->offset, second->offset);
}

/* Geometries often share their vertices, so reads that overlap become one. Each read that remains
 * has its bytes in `merged`. */
static void merge_reads(Plan *plan, RlPart *merged) {
    rl_array_sort(&plan->reads, compare_reads);
    size_t kept = 0;
    RL_EACH (next, &plan->reads) {
        Read read = *next, *last = kept ? &plan->reads.items[kept - 1] : NULL;
        if (!last || last->buffer != read.buffer || read.offset > last->offset + last->part->size) {
            merged[kept].offset = reserve(plan, 0);
            last = &plan->reads.items[kept];
            *last = (Read){read.buffer, read.offset, &merged[kept++]};
        }
        read.part->offset = last->part->offset + (read.offset - last->offset);
        plan->size = RL_MAX(plan->size, read.part->offset + read.part->size);
        last->part->size = plan->size - last->part->offset;
    }
    plan->reads.count = kept;
}

static RlBlock *record_copies(Plan *plan, const RlOp *op) {
    RlDevice *device = plan->commands->device;
    RlPurpose purpose = plan->commands->purpose;
    if (purpose == RL_FOR_LATER && rl_trigger_capture_is_near())
        purpose = RL_FOR_CAPTURE;
    RlPart *merged = rl_allocate(plan->reads.count, sizeof *merged);
    if (merged)
        merge_reads(plan, merged);
    RlBlock *block = merged ? rl_op_block_new(device, op, purpose, plan->size) : NULL;
    for (size_t i = 0; block && i < plan->reads.count; i++) {
        const Read *read = &plan->reads.items[i];
        const VkBufferCopy region = {read->offset, block->offset + merged[i].offset,
                                     merged[i].size};
        device->vk.CmdCopyBuffer(plan->commands->handle, read->buffer, block->buffer, 1, &region);
    }
    free(merged);
    if (!block)
        plan->inputs->unknown = no_memory;
    return block;
}

void rl_inputs_copy(RlCommands *commands, RlOp *op,
                    const VkAccelerationStructureBuildGeometryInfoKHR *info,
                    const VkAccelerationStructureBuildRangeInfoKHR *ranges, RlGatherJobs *jobs) {
    RlInputs *inputs = op->inputs =
        rl_allocate(1, sizeof *inputs + info->geometryCount * sizeof(RlInputGeometry));
    if (!inputs)
        return;
    inputs->level = rl_level_of(info->type);
    inputs->flags = info->flags;
    inputs->geometry_count = info->geometryCount;

    Plan plan = {.commands = commands, .inputs = inputs, .jobs = jobs, .size = sizeof(RlReadings)};
    for (uint32_t i = 0; i < info->geometryCount; i++)
        plan.primitive_count += ranges[i].primitiveCount;
    if (plan.primitive_count >
        (inputs->level == RL_LEVEL_TOP ? RL_MAX_INSTANCES : RL_MAX_PRIMITIVES))
        inputs->unknown = "they are larger than a capture can hold";
    size_t first_job = jobs->count;
    for (uint32_t i = 0; i < info->geometryCount && !inputs->unknown; i++)
        plan_geometry(&plan, &inputs->geometries[i],
                      info->pGeometries ? &info->pGeometries[i] : info->ppGeometries[i],
                      &ranges[i]);
    const RlBlock *block = op->block = inputs->unknown ? NULL : record_copies(&plan, op);
    if (!block)
        jobs->count = first_job;
    for (size_t i = first_job; block && i < jobs->count; i++)
        jobs->items[i].output += block->address;
    rl_array_free(&plan.reads);
}

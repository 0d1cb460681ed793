#include "capture/layer/harness/structures.h"

#include <string.h>

static Geometry *add_geometry(Build *build, VkGeometryTypeKHR type, uint32_t primitives) {
    g_assert_cmpuint(build->count, <, MAX_GEOMETRIES);
    build->ranges[build->count] = (Range){primitives};
    Geometry *geometry = &build->geometries[build->count++];
    *geometry = (Geometry){VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
                           .geometryType = type, .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
    return geometry;
}

Geometry *build_add_triangles_at(Build *build, VkDeviceAddress vertices, uint32_t triangles) {
    Geometry *geometry = add_geometry(build, VK_GEOMETRY_TYPE_TRIANGLES_KHR, triangles);
    geometry->geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData.deviceAddress = vertices,
        .vertexStride = 3 * sizeof(float),
        .maxVertex = MAX(triangles * 3, 1) - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    return geometry;
}

Geometry *build_add_triangles(Gpu *gpu, Build *build, const float *vertices, uint32_t triangles) {
    return build_add_triangles_at(
        build, gpu_buffer(gpu, vertices, sizeof(float) * 9 * triangles).address, triangles);
}

Geometry *build_add_boxes(Gpu *gpu, Build *build, const float *boxes, uint32_t count) {
    Geometry *geometry = add_geometry(build, VK_GEOMETRY_TYPE_AABBS_KHR, count);
    geometry->geometry.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        .data.deviceAddress = gpu_buffer(gpu, boxes, count * sizeof(VkAabbPositionsKHR)).address,
        .stride = sizeof(VkAabbPositionsKHR)};
    return geometry;
}

Geometry *build_add_instances_at(Build *build, VkDeviceAddress instances, uint32_t count) {
    Geometry *geometry = add_geometry(build, VK_GEOMETRY_TYPE_INSTANCES_KHR, count);
    geometry->geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data.deviceAddress = instances};
    return geometry;
}

Geometry *build_add_instances(Gpu *gpu, Build *build, const Instance *instances, uint32_t count) {
    return build_add_instances_at(
        build, gpu_buffer(gpu, instances, count * sizeof *instances).address, count);
}

void wall_vertices(float vertices[9], float columns, float z) {
    memcpy(vertices, (float[]){columns, -20, z, columns, 60, z, -60, -20, z}, 9 * sizeof(float));
}

Build wall_build(Gpu *gpu, float columns, float z) {
    float vertices[9];
    wall_vertices(vertices, columns, z);
    Build build = {0};
    build_add_triangles(gpu, &build, vertices, 1);
    return build;
}

Instance instance_of(Structure blas, float x) {
    return (Instance){.transform = {{{1, 0, 0, x}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                      .mask = 0xFF,
                      .accelerationStructureReference = blas.address};
}

static VkAccelerationStructureBuildGeometryInfoKHR
describe(Gpu *gpu, const Build *build, VkAccelerationStructureBuildSizesInfoKHR *sizes) {
    bool top = build->count && build->geometries[0].geometryType == VK_GEOMETRY_TYPE_INSTANCES_KHR;
    const VkAccelerationStructureBuildGeometryInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = top ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = build->flags, .geometryCount = build->count, .pGeometries = build->geometries};
    uint32_t counts[MAX_GEOMETRIES];
    for (uint32_t i = 0; i < MAX_GEOMETRIES; i++)
        counts[i] = build->ranges[i].primitiveCount;
    *sizes = (__typeof__(*sizes)){VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    PFN_vkGetAccelerationStructureBuildSizesKHR ask =
        VK(gpu, GetAccelerationStructureBuildSizesKHR);
    ask(gpu->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, counts, sizes);
    return info;
}

VkAccelerationStructureBuildGeometryInfoKHR build_info(Gpu *gpu, const Build *build,
                                                       Structure target, const Structure *source) {
    enum { ALIGNMENT = 256 };
    VkAccelerationStructureBuildSizesInfoKHR sizes;
    VkAccelerationStructureBuildGeometryInfoKHR info = describe(gpu, build, &sizes);
    Buffer scratch =
        gpu_device_buffer(gpu, MAX(sizes.buildScratchSize, sizes.updateScratchSize) + ALIGNMENT);
    info.scratchData.deviceAddress = (scratch.address + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    info.dstAccelerationStructure = target.handle;
    if (source) {
        info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
        info.srcAccelerationStructure = source->handle;
    }
    return info;
}

VkDeviceSize build_size(Gpu *gpu, const Build *build) {
    VkAccelerationStructureBuildSizesInfoKHR sizes;
    describe(gpu, build, &sizes);
    return sizes.accelerationStructureSize;
}

void gpu_set_name(Gpu *gpu, VkObjectType type, void *handle, const char *name) {
    const VkDebugUtilsObjectNameInfoEXT naming = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, type, (uint64_t)handle, name};
    CHECK(VK(gpu, SetDebugUtilsObjectNameEXT)(gpu->device, &naming));
}

Structure gpu_structure_in(Gpu *gpu, Buffer buffer, VkDeviceSize offset, VkDeviceSize size,
                           VkAccelerationStructureTypeKHR type, const char *name) {
    const VkAccelerationStructureCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, .buffer = buffer.handle,
        .offset = offset, .size = size, .type = type};
    Structure made = {.size = size};
    CHECK(VK(gpu, CreateAccelerationStructureKHR)(gpu->device, &info, NULL, &made.handle));
    gpu_own(gpu, VK(gpu, DestroyAccelerationStructureKHR), made.handle);
    const VkAccelerationStructureDeviceAddressInfoKHR query = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, made.handle};
    made.address = VK(gpu, GetAccelerationStructureDeviceAddressKHR)(gpu->device, &query);
    if (name)
        gpu_set_name(gpu, VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, made.handle, name);
    return made;
}

Structure gpu_structure(Gpu *gpu, const Build *build, const char *name) {
    VkAccelerationStructureBuildSizesInfoKHR sizes;
    VkAccelerationStructureTypeKHR type = describe(gpu, build, &sizes).type;
    VkDeviceSize size = sizes.accelerationStructureSize;
    return gpu_structure_in(gpu, gpu_device_buffer(gpu, size), 0, size, type, name);
}

void gpu_cmd_build(Gpu *gpu, VkCommandBuffer commands, const Build *build, Structure target,
                   const Structure *source) {
    const VkAccelerationStructureBuildGeometryInfoKHR info = build_info(gpu, build, target, source);
    const Range *ranges = build->ranges;
    VK(gpu, CmdBuildAccelerationStructuresKHR)(commands, 1, &info, &ranges);
    gpu_barrier(commands);
}

void gpu_cmd_copy(Gpu *gpu, VkCommandBuffer commands, Structure source, Structure target,
                  VkCopyAccelerationStructureModeKHR mode) {
    const VkCopyAccelerationStructureInfoKHR info = {
        VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR, NULL, source.handle, target.handle,
        mode};
    VK(gpu, CmdCopyAccelerationStructureKHR)(commands, &info);
    gpu_barrier(commands);
}

void gpu_run_build(Gpu *gpu, const Build *build, Structure target, const Structure *source) {
    VkCommandBuffer commands = gpu_begin(gpu);
    gpu_cmd_build(gpu, commands, build, target, source);
    gpu_run(gpu, commands);
}

Structure gpu_build(Gpu *gpu, const Build *build, const char *name) {
    Structure structure = gpu_structure(gpu, build, name);
    gpu_run_build(gpu, build, structure, NULL);
    return structure;
}

Structure gpu_tlas(Gpu *gpu, const Instance *instances, uint32_t count, const char *name) {
    Build build = {0};
    build_add_instances(gpu, &build, instances, count);
    return gpu_build(gpu, &build, name);
}

Structure gpu_wall_scene(Gpu *gpu, float columns, const char *name) {
    Build wall = wall_build(gpu, columns, 1);
    Instance instance = instance_of(gpu_build(gpu, &wall, "Wall"), 0);
    return gpu_tlas(gpu, &instance, 1, name);
}

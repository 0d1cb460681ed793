#include "capture/layer/unrecorded.h"

#include "capture/layer/device.h"
#include "capture/layer/spirv/rewrite.h"
#include "capture/layer/util/report.h"

static const struct {
    const char *name, *loss;
} extensions[RL_USE_COUNT] = {
    [RL_USE_NV_RAY_TRACING] = {"VK_NV_ray_tracing", "its structures and dispatches are absent"},
    [RL_USE_CLUSTERS] = {"VK_NV_cluster_acceleration_structure",
                         "BLASes built from clusters show as missing"},
    [RL_USE_PARTITIONS] = {"VK_NV_partitioned_acceleration_structure",
                           "partitioned TLASes are absent"},
    [RL_USE_MICROMAPS_EXT] = {"VK_EXT_opacity_micromap",
                              "triangles are stored without their micromaps"},
    [RL_USE_MICROMAPS_KHR] = {"VK_KHR_opacity_micromap",
                              "triangles are stored without their micromaps"},
    [RL_USE_DENSE_GEOMETRY] = {"VK_AMDX_dense_geometry_format",
                               "BLASes of dense geometry have unknown contents"},
    [RL_USE_DISPLACEMENT] = {"VK_NV_displacement_micromap",
                             "triangles are stored without their displacement"},
    [RL_USE_MOTION] = {"VK_NV_ray_tracing_motion_blur", "geometry is stored as it is at time 0"},
    [RL_USE_SPHERES] = {"VK_NV_ray_tracing_linear_swept_spheres",
                        "BLASes of spheres have unknown contents"},
    [RL_USE_SHADER_OBJECTS] = {"VK_EXT_shader_object", "ray queries in shader objects are absent"},
    [RL_USE_GENERATED_EXT] = {"VK_EXT_device_generated_commands",
                              "dispatches that the GPU generates are absent"},
    [RL_USE_GENERATED_NV] = {"VK_NV_device_generated_commands",
                             "dispatches that the GPU generates are absent"},
};

static atomic_bool warned[RL_USE_COUNT];

bool rl_was_used(RlUnrecordedUse use) {
    return warned[use];
}

void rl_warn_of_use(RlUnrecordedUse use) {
    if (!warned[use] && !atomic_exchange(&warned[use], true))
        rl_report_warning("The program uses %s, which Raylens does not record: %s.",
                          extensions[use].name, extensions[use].loss);
}

static void warn_of_triangles(const VkAccelerationStructureGeometryTrianglesDataKHR *triangles) {
    static const struct {
        VkStructureType type;
        RlUnrecordedUse use;
    } additions[] = {
        {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_TRIANGLES_OPACITY_MICROMAP_EXT,
         RL_USE_MICROMAPS_EXT},
        {RL_TYPE_TRIANGLES_OPACITY_MICROMAP, RL_USE_MICROMAPS_KHR},
        {RL_TYPE_TRIANGLES_DISPLACEMENT, RL_USE_DISPLACEMENT},
        {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_MOTION_TRIANGLES_DATA_NV, RL_USE_MOTION},
    };
    for (const VkBaseInStructure *link = triangles->pNext; link; link = link->pNext)
        for (size_t i = 0; i < RL_COUNT(additions); i++)
            if (link->sType == additions[i].type)
                rl_warn_of_use(additions[i].use);
}

void rl_warn_of_build(const VkAccelerationStructureBuildGeometryInfoKHR *info) {
    if (info->flags & VK_BUILD_ACCELERATION_STRUCTURE_MOTION_BIT_NV)
        rl_warn_of_use(RL_USE_MOTION);
    for (uint32_t i = 0; i < info->geometryCount; i++) {
        const VkAccelerationStructureGeometryKHR *geometry =
            info->pGeometries ? &info->pGeometries[i] : info->ppGeometries[i];
        VkGeometryTypeKHR type = geometry->geometryType;
        if (type == VK_GEOMETRY_TYPE_TRIANGLES_KHR)
            warn_of_triangles(&geometry->geometry.triangles);
        else if (type == RL_GEOMETRY_SPHERES || type == RL_GEOMETRY_SWEPT_SPHERES)
            rl_warn_of_use(RL_USE_SPHERES);
        else if (type == RL_GEOMETRY_DENSE)
            rl_warn_of_use(RL_USE_DENSE_GEOMETRY);
    }
}

/* Nothing can trace with the extension before it has made a structure. */
static VKAPI_ATTR VkResult VKAPI_CALL
create_nv_structure(VkDevice handle, const VkAccelerationStructureCreateInfoNV *info,
                    const VkAllocationCallbacks *allocator, VkAccelerationStructureNV *created) {
    rl_warn_of_use(RL_USE_NV_RAY_TRACING);
    return rl_device_of(handle)->vk.CreateAccelerationStructureNV(handle, info, allocator, created);
}

static VKAPI_ATTR void VKAPI_CALL build_clusters(VkCommandBuffer handle, const void *info) {
    rl_warn_of_use(RL_USE_CLUSTERS);
    rl_device_of(handle)->vk.CmdBuildClusterAccelerationStructureIndirectNV(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL build_partitions(VkCommandBuffer handle, const void *info) {
    rl_warn_of_use(RL_USE_PARTITIONS);
    rl_device_of(handle)->vk.CmdBuildPartitionedAccelerationStructuresNV(handle, info);
}

/* A driver's binary may hold anything. */
static VKAPI_ATTR VkResult VKAPI_CALL create_shaders(VkDevice handle, uint32_t count,
                                                     const RlShaderInfo *infos,
                                                     const VkAllocationCallbacks *allocator,
                                                     uint64_t *created) {
    const RlDevice *device = rl_device_of(handle);
    for (uint32_t i = 0; device->can.ray_query && i < count; i++)
        if (infos[i].codeType != RL_SHADER_CODE_SPIRV ||
            rl_spirv_may_trace(infos[i].pCode, infos[i].codeSize / 4))
            rl_warn_of_use(RL_USE_SHADER_OBJECTS);
    return device->vk.CreateShadersEXT(handle, count, infos, allocator, created);
}

const RlHook rl_unrecorded_hooks[] = {
    RL_HOOK(CreateAccelerationStructureNV, create_nv_structure),
    RL_HOOK(CmdBuildClusterAccelerationStructureIndirectNV, build_clusters),
    RL_HOOK(CmdBuildPartitionedAccelerationStructuresNV, build_partitions),
    RL_HOOK(CreateShadersEXT, create_shaders),
    {0},
};

/* The kinds of build that lavapipe lacks. */
#include "capture/layer/mock/private.h"

typedef VkAccelerationStructureBuildGeometryInfoKHR BuildInfo;
typedef VkAccelerationStructureBuildRangeInfoKHR Range;

/* Micromaps and dense geometry, which have no ranges, are left out. */
static void build(VkCommandBuffer commands, uint32_t count, const BuildInfo *infos,
                  const Range *const *ranges) {
    for (uint32_t i = 0; i < count; i++)
        if (ranges[i])
            NEXT(CmdBuildAccelerationStructuresKHR)(commands, 1, &infos[i], &ranges[i]);
}

/* One geometry, which has as many primitives as it may. */
static void build_indirect(VkCommandBuffer commands, uint32_t count, const BuildInfo *info,
                           const VkDeviceAddress *ranges, const uint32_t *strides,
                           const uint32_t *const *max_counts) {
    g_assert_true(count == 1 && info->geometryCount == 1);
    const Range *range = &(Range){max_counts[0][0]};
    build(commands, 1, info, &range);
}

static VkResult build_on_host(VkDevice device, VkDeferredOperationKHR deferred, uint32_t count,
                              const BuildInfo *infos, const Range *const *ranges) {
    return mock_take_failure();
}

static VkResult copy_on_host(VkDevice device, VkDeferredOperationKHR deferred,
                             const VkCopyAccelerationStructureInfoKHR *info) {
    return mock_take_failure();
}

static void build_nothing(VkCommandBuffer commands, const void *info) {
}

const MockHook mock_build_hooks[] = {
    {"vkCmdBuildAccelerationStructuresKHR", build},
    {"vkCmdBuildAccelerationStructuresIndirectKHR", build_indirect},
    {"vkBuildAccelerationStructuresKHR", build_on_host},
    {"vkCopyAccelerationStructureKHR", copy_on_host},
    {"vkCmdBuildClusterAccelerationStructureIndirectNV", build_nothing},
    {"vkCmdBuildPartitionedAccelerationStructuresNV", build_nothing},
    {0},
};

/* Every compacted size is MOCK_COMPACTED_SIZE. */
#include "capture/layer/mock/private.h"
#include "capture/layer/newer.h"

static VkQueryPool last_sizes; /* The pool that was last asked for a compacted size. */

static void write_properties(VkCommandBuffer commands, uint32_t count,
                             const VkAccelerationStructureKHR *structures, VkQueryType type,
                             VkQueryPool pool, uint32_t first) {
    PFN_vkCmdWriteAccelerationStructuresPropertiesKHR next =
        NEXT(CmdWriteAccelerationStructuresPropertiesKHR);
    if (type == VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR)
        last_sizes = pool;
    next(commands, count, structures, type, pool, first);
}

static void copy_results(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer buffer, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags) {
    const uint64_t size = MOCK_COMPACTED_SIZE;
    if (pool != last_sizes)
        NEXT(CmdCopyQueryPoolResults)(commands, pool, first, count, buffer, offset, stride, flags);
    for (uint32_t i = 0; pool == last_sizes && i < count; i++)
        NEXT(CmdUpdateBuffer)(commands, buffer, offset + i * stride, sizeof size, &size);
}

static VkResult create_structure(VkDevice device, const VkAccelerationStructureCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator,
                                 VkAccelerationStructureKHR *structure) {
    VkAccelerationStructureCreateInfoKHR changed = *info;
    if (info->size == MOCK_COMPACTED_SIZE)
        changed.size = MOCK_COMPACTED_ROOM;
    if (info->type == RL_STRUCTURE_MICROMAP) /* The real driver may not know the type. */
        changed.type = VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR;
    return NEXT(CreateAccelerationStructureKHR)(device, &changed, allocator, structure);
}

const MockHook mock_query_hooks[] = {
    {"vkCreateAccelerationStructureKHR", create_structure},
    {"vkCmdWriteAccelerationStructuresPropertiesKHR", write_properties},
    {"vkCmdCopyQueryPoolResults", copy_results},
    {0},
};

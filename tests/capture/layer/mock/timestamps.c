/* Counts the dispatches that may start before the timestamp ahead of them is written. */
#include "capture/layer/mock/private.h"

static _Thread_local bool stamp_is_open;
static _Atomic unsigned early_dispatches;

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query) {
    stamp_is_open = true;
    NEXT(CmdWriteTimestamp)(commands, stage, pool, query);
}

static void barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                    VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *barriers,
                    uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                    uint32_t image_count, const VkImageMemoryBarrier *images) {
    PFN_vkCmdPipelineBarrier next = NEXT(CmdPipelineBarrier);
    stamp_is_open = false;
    next(commands, from, to, flags, count, barriers, buffer_count, buffers, image_count, images);
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    early_dispatches += stamp_is_open;
    NEXT(CmdDispatch)(commands, x, y, z);
}

static unsigned count_early_dispatches(void) {
    return early_dispatches;
}

const MockHook mock_timestamp_hooks[] = {
    {"vkCmdWriteTimestamp", write_timestamp},
    {"vkCmdPipelineBarrier", barrier},
    {"vkCmdDispatch", dispatch},
    {MOCK_EARLY_DISPATCHES, count_early_dispatches},
    {0},
};

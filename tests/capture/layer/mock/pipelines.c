/* Compute pipelines from shader module identifiers, which lavapipe lacks. */
#include "capture/layer/mock/private.h"

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    const VkPipelineShaderStageModuleIdentifierCreateInfoEXT *given = infos->stage.pNext;
    *pipelines = VK_NULL_HANDLE;
    VkResult failure = mock_take_failure();
    if (failure)
        return failure;
    if (!given)
        return NEXT(CreateComputePipelines)(device, cache, count, infos, allocator, pipelines);
    return given->pIdentifier[0] == MOCK_CACHED_IDENTIFIER ? VK_SUCCESS
                                                           : VK_PIPELINE_COMPILE_REQUIRED;
}

const MockHook mock_pipeline_hooks[] = {{"vkCreateComputePipelines", create_compute}, {0}};

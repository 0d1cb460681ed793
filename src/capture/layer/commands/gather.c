#include "capture/layer/commands/gather.h"

#include "capture/layer/storage.h"

#include "gather-spirv.h"

/* Jobs take rows in turn, so two queues would have to run this many apart to meet in one. */
enum { TABLE_ROWS = 16384, GROUP_SIZE = 128, MAX_GROUPS = 65535 };

_Static_assert(sizeof(RlGatherJob) == 48, "the shader has this size");

struct RlGather {
    RlBlock *table;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    atomic_uint next_row;
};

static void create_pipeline(const RlDevice *device, RlGather *gather) {
    const RlFunctions *vk = &device->vk;
    const VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = sizeof gather_spirv,
                                           .pCode = gather_spirv};
    const VkSpecializationMapEntry halves[] = {{0, 0, 4}, {1, 4, 4}};
    const VkSpecializationInfo constants = {2, halves, 8, &gather->table->address};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main",
                  .pSpecializationInfo = &constants},
    };
    if (vk->CreatePipelineLayout(device->handle, &layout, NULL, &info.layout) != VK_SUCCESS)
        return;
    gather->layout = info.layout;
    if (vk->CreateShaderModule(device->handle, &code, NULL, &info.stage.module) != VK_SUCCESS)
        return;
    vk->CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, &gather->pipeline);
    vk->DestroyShaderModule(device->handle, info.stage.module, NULL);
}

bool rl_gather_prepare(RlDevice *device, uint64_t count) {
    /* A shader object that our pipeline displaced could not be put back. */
    if (!device->can.addresses || device->binds_shader_objects || !device->vk.CmdDispatchBase ||
        count > (uint64_t)GROUP_SIZE * MAX_GROUPS)
        return false;
    pthread_mutex_lock(&device->lock);
    if (!device->gather && (device->gather = rl_new(RlGather))) {
        device->gather->table =
            rl_block_new(device, RL_MEMORY_DEVICE, TABLE_ROWS * sizeof(RlGatherJob));
        if (device->gather->table)
            create_pipeline(device, device->gather);
    }
    bool ready = device->gather && device->gather->pipeline;
    pthread_mutex_unlock(&device->lock);
    return ready;
}

void rl_gather_record(RlDevice *device, VkCommandBuffer commands, const RlGatherJob *jobs,
                      size_t count) {
    RlGather *gather = device->gather;
    device->vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, gather->pipeline);
    for (size_t done = 0; done < count; done += TABLE_ROWS) {
        uint32_t now = (uint32_t)RL_MIN(count - done, TABLE_ROWS);
        uint32_t first = atomic_fetch_add(&gather->next_row, now);
        for (uint32_t i = 0; i < now; i++)
            device->vk.CmdUpdateBuffer(commands, gather->table->buffer,
                                       gather->table->offset +
                                           (first + i) % TABLE_ROWS * sizeof *jobs,
                                       sizeof *jobs, &jobs[done + i]);
        rl_full_barrier(device, commands);
        for (uint32_t i = 0; i < now; i++)
            device->vk.CmdDispatchBase(commands, 0, (first + i) % TABLE_ROWS, 0,
                                       (jobs[done + i].count + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
        rl_full_barrier(device, commands);
    }
}

void rl_gather_close(RlDevice *device) {
    RlGather *gather = device->gather;
    if (!gather)
        return;
    device->vk.DestroyPipeline(device->handle, gather->pipeline, NULL);
    device->vk.DestroyPipelineLayout(device->handle, gather->layout, NULL);
    rl_block_unref(gather->table);
    free(gather);
}

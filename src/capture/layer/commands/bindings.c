/* The pipelines and descriptors that a command buffer has bound. */
#include "capture/layer/commands/commands.h"

#include "capture/layer/objects/layouts.h"
#include "capture/layer/objects/templates.h"

#include <string.h>

static const VkPipelineBindPoint points[RL_POINT_COUNT] = {VK_PIPELINE_BIND_POINT_GRAPHICS,
                                                           VK_PIPELINE_BIND_POINT_COMPUTE,
                                                           VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR};

/* RL_POINT_COUNT for one that we do not follow. */
static size_t index_of(VkPipelineBindPoint point) {
    size_t index = 0;
    while (index < RL_POINT_COUNT && points[index] != point)
        index++;
    return index;
}

static bool stages_use(VkShaderStageFlags stages, size_t point) {
    static const VkShaderStageFlags stages_of[RL_POINT_COUNT] = {
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT,
        VK_SHADER_STAGE_COMPUTE_BIT, RL_RAY_STAGES};
    return stages & stages_of[point];
}

/* For a change to them; NULL if they are not followed. */
static RlBindings *change_bindings(VkCommandBuffer handle, VkPipelineBindPoint point) {
    RlCommands *commands = rl_commands_of(handle);
    size_t index = index_of(point);
    if (!commands || index == RL_POINT_COUNT)
        return NULL;
    if (index == RL_POINT_GRAPHICS)
        commands->draw_may_trace = commands->device->tracing_graphics_pipelines > 0;
    return &commands->bindings[index];
}

static void unbind_pushed(RlBindings *bindings, uint32_t first, uint32_t count) {
    if (bindings->pushed.count && bindings->pushed.items[0].set - first < count)
        bindings->pushed.count = 0;
}

static void unbind_buffer_sets(RlBindings *bindings, uint32_t first, uint32_t count) {
    size_t kept = 0;
    RL_EACH (set, &bindings->buffer_sets)
        if (set->index - first >= count)
            bindings->buffer_sets.items[kept++] = *set;
    bindings->buffer_sets.count = kept;
}

/* Ordinary sets and those in descriptor buffers displace all of the other kind. */
static void bind(VkCommandBuffer handle, VkPipelineBindPoint point, uint32_t first, uint32_t count,
                 const VkDescriptorSet *sets) {
    RlBindings *bindings = change_bindings(handle, point);
    if (!bindings)
        return;
    bindings->buffer_sets.count = 0;
    unbind_pushed(bindings, first, count);
    for (uint32_t i = 0; i < count && first + i < RL_MAX_SETS; i++)
        bindings->sets[first + i] = sets[i];
}

static void bind_in_buffers(VkCommandBuffer handle, VkPipelineBindPoint point,
                            const RlBufferOffsetsInfo *info) {
    RlBindings *bindings = change_bindings(handle, point);
    if (!bindings)
        return;
    memset(bindings->sets, 0, sizeof bindings->sets);
    unbind_pushed(bindings, info->firstSet, info->setCount);
    unbind_buffer_sets(bindings, info->firstSet, info->setCount);
    const RlCommands *commands = rl_commands_of(handle);
    for (uint32_t i = 0; i < info->setCount; i++) {
        uint32_t index = info->firstSet + i, buffer = info->pBufferIndices[i];
        const RlSetLayout *layout = rl_layout_of_set(commands->device, info->layout, index);
        if (layout && buffer < commands->descriptor_buffers.count)
            (void)rl_array_add(
                &bindings->buffer_sets,
                (RlBufferSet){index, layout,
                              commands->descriptor_buffers.items[buffer] + info->pOffsets[i]});
    }
}

/* Only one set of a layout can be pushed, and a push changes just the descriptors that it names. */
static void push(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
                 uint32_t set, RlDescriptors *written) {
    RlBindings *bindings = change_bindings(handle, point);
    if (!bindings)
        return;
    rl_pushed_roll_over(rl_device_of(handle), layout, set, written);
    unbind_buffer_sets(bindings, set, 1);
    RlDescriptors *pushed = &bindings->pushed;
    if (set < RL_MAX_SETS)
        bindings->sets[set] = VK_NULL_HANDLE;
    if (pushed->count && pushed->items[0].set != set)
        pushed->count = 0;
    RL_EACH (descriptor, written) {
        size_t at = 0;
        while (at < pushed->count && (pushed->items[at].binding != descriptor->binding ||
                                      pushed->items[at].element != descriptor->element))
            at++;
        if (at < pushed->count)
            pushed->items[at] = *descriptor;
        else
            (void)rl_array_add(pushed, *descriptor);
    }
}

static void push_writes(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout layout,
                        uint32_t set, uint32_t count, const VkWriteDescriptorSet *writes) {
    RlDescriptors written = {0};
    rl_writes_list(writes, count, set, &written);
    push(handle, point, layout, set, &written);
    rl_array_free(&written);
}

static void push_template(VkCommandBuffer handle, VkDescriptorUpdateTemplate template,
                          VkPipelineLayout layout, uint32_t set, const void *data) {
    RlDescriptors written = {0};
    push(handle, rl_template_list(rl_device_of(handle), template, data, set, &written), layout, set,
         &written);
    rl_array_free(&written);
}

static VKAPI_ATTR void VKAPI_CALL bind_pipeline(VkCommandBuffer handle, VkPipelineBindPoint point,
                                                VkPipeline pipeline) {
    RlBindings *bindings = change_bindings(handle, point);
    if (bindings)
        bindings->pipeline = pipeline;
    rl_device_of(handle)->vk.CmdBindPipeline(handle, point, pipeline);
}

/* A shader object displaces the whole pipeline that has its stage. */
static VKAPI_ATTR void VKAPI_CALL bind_shaders(VkCommandBuffer handle, uint32_t count,
                                               const VkShaderStageFlagBits *stages,
                                               const uint64_t *shaders) {
    VkShaderStageFlags all = 0;
    for (uint32_t i = 0; i < count; i++)
        all |= stages[i];
    if (all & VK_SHADER_STAGE_COMPUTE_BIT)
        rl_device_of(handle)->binds_shader_objects = true;
    for (size_t i = 0; i < RL_POINT_COUNT; i++) {
        RlBindings *bindings = stages_use(all, i) ? change_bindings(handle, points[i]) : NULL;
        if (bindings)
            bindings->pipeline = VK_NULL_HANDLE;
    }
    rl_device_of(handle)->vk.CmdBindShadersEXT(handle, count, stages, shaders);
}

static VKAPI_ATTR void VKAPI_CALL bind_sets(VkCommandBuffer handle, VkPipelineBindPoint point,
                                            VkPipelineLayout layout, uint32_t first, uint32_t count,
                                            const VkDescriptorSet *sets, uint32_t offset_count,
                                            const uint32_t *offsets) {
    bind(handle, point, first, count, sets);
    rl_device_of(handle)->vk.CmdBindDescriptorSets(handle, point, layout, first, count, sets,
                                                   offset_count, offsets);
}

static VKAPI_ATTR void VKAPI_CALL bind_sets_2(VkCommandBuffer handle, const RlBindSetsInfo *info) {
    for (size_t i = 0; i < RL_POINT_COUNT; i++)
        if (stages_use(info->stageFlags, i))
            bind(handle, points[i], info->firstSet, info->descriptorSetCount,
                 info->pDescriptorSets);
    rl_device_of(handle)->vk.CmdBindDescriptorSets2(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL bind_buffers(VkCommandBuffer handle, uint32_t count,
                                               const VkDescriptorBufferBindingInfoEXT *buffers) {
    RlCommands *commands = rl_commands_of(handle);
    if (commands && rl_array_reserve(&commands->descriptor_buffers, count)) {
        commands->descriptor_buffers.count = count;
        for (uint32_t i = 0; i < count; i++)
            commands->descriptor_buffers.items[i] = buffers[i].address;
    }
    rl_device_of(handle)->vk.CmdBindDescriptorBuffersEXT(handle, count, buffers);
}

static VKAPI_ATTR void VKAPI_CALL bind_buffer_offsets(VkCommandBuffer handle,
                                                      VkPipelineBindPoint point,
                                                      VkPipelineLayout layout, uint32_t first,
                                                      uint32_t count, const uint32_t *buffers,
                                                      const VkDeviceSize *offsets) {
    bind_in_buffers(handle, point,
                    &(RlBufferOffsetsInfo){.layout = layout, first, count, buffers, offsets});
    rl_device_of(handle)->vk.CmdSetDescriptorBufferOffsetsEXT(handle, point, layout, first, count,
                                                              buffers, offsets);
}

static VKAPI_ATTR void VKAPI_CALL bind_buffer_offsets_2(VkCommandBuffer handle,
                                                        const RlBufferOffsetsInfo *info) {
    for (size_t i = 0; i < RL_POINT_COUNT; i++)
        if (stages_use(info->stageFlags, i))
            bind_in_buffers(handle, points[i], info);
    rl_device_of(handle)->vk.CmdSetDescriptorBufferOffsets2EXT(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL push_set(VkCommandBuffer handle, VkPipelineBindPoint point,
                                           VkPipelineLayout layout, uint32_t set, uint32_t count,
                                           const VkWriteDescriptorSet *writes) {
    push_writes(handle, point, layout, set, count, writes);
    rl_device_of(handle)->vk.CmdPushDescriptorSetKHR(handle, point, layout, set, count, writes);
}

static VKAPI_ATTR void VKAPI_CALL push_set_2(VkCommandBuffer handle, const RlPushSetInfo *info) {
    for (size_t i = 0; i < RL_POINT_COUNT; i++)
        if (stages_use(info->stageFlags, i))
            push_writes(handle, points[i], info->layout, info->set, info->descriptorWriteCount,
                        info->pDescriptorWrites);
    rl_device_of(handle)->vk.CmdPushDescriptorSet2(handle, info);
}

static VKAPI_ATTR void VKAPI_CALL push_with_template(VkCommandBuffer handle,
                                                     VkDescriptorUpdateTemplate template,
                                                     VkPipelineLayout layout, uint32_t set,
                                                     const void *data) {
    push_template(handle, template, layout, set, data);
    rl_device_of(handle)->vk.CmdPushDescriptorSetWithTemplateKHR(handle, template, layout, set,
                                                                 data);
}

static VKAPI_ATTR void VKAPI_CALL push_with_template_2(VkCommandBuffer handle,
                                                       const RlPushTemplateInfo *info) {
    push_template(handle, info->descriptorUpdateTemplate, info->layout, info->set, info->pData);
    rl_device_of(handle)->vk.CmdPushDescriptorSetWithTemplate2(handle, info);
}

RlCall *rl_call_new(RlCommands *commands, VkPipelineBindPoint point, const char *api) {
    const RlBindings *bindings = &commands->bindings[index_of(point)];
    RlPipeline *pipeline = rl_pipeline_find(commands->device, bindings->pipeline);
    RlCall *call = pipeline ? rl_new(RlCall) : NULL;
    if (!call)
        return NULL;
    call->api = api;
    call->point = point;
    call->pipeline = rl_ref(pipeline);
    if (pipeline->stages.uses_heap)
        return call;
    for (uint32_t i = 0; i < RL_MAX_SETS; i++)
        if (bindings->sets[i] && rl_set_is_followed(commands->device, bindings->sets[i]))
            (void)rl_array_add(&call->sets, (RlBoundSet){i, bindings->sets[i]});
    RL_EACH (descriptor, &bindings->pushed)
        (void)rl_array_add(&call->pushed, *descriptor);
    RL_EACH (set, &bindings->buffer_sets)
        if (pipeline->stages.shader_ids.count)
            rl_descriptor_ranges_add(commands->device, &call->ranges, set->index, set->layout,
                                     set->address, &commands->held);
    return call;
}

void rl_bindings_clear(RlCommands *commands) {
    for (size_t i = 0; i < RL_POINT_COUNT; i++) {
        rl_array_free(&commands->bindings[i].pushed);
        rl_array_free(&commands->bindings[i].buffer_sets);
    }
    rl_array_free(&commands->descriptor_buffers);
    memset(commands->bindings, 0, sizeof commands->bindings);
}

const RlHook rl_binding_hooks[] = {
    RL_HOOK(CmdBindPipeline, bind_pipeline),
    RL_HOOK(CmdBindShadersEXT, bind_shaders),
    RL_HOOK(CmdBindDescriptorSets, bind_sets),
    RL_HOOK(CmdBindDescriptorSets2, bind_sets_2),
    RL_HOOK(CmdBindDescriptorBuffersEXT, bind_buffers),
    RL_HOOK(CmdSetDescriptorBufferOffsetsEXT, bind_buffer_offsets),
    RL_HOOK(CmdSetDescriptorBufferOffsets2EXT, bind_buffer_offsets_2),
    RL_HOOK(CmdPushDescriptorSet, push_set),
    RL_HOOK(CmdPushDescriptorSet2, push_set_2),
    RL_HOOK(CmdPushDescriptorSetWithTemplate, push_with_template),
    RL_HOOK(CmdPushDescriptorSetWithTemplate2, push_with_template_2),
    {0},
};

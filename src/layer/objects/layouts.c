#include "layer/objects/layouts.h"

#include "layer/util/chain.h"

void rl_set_layout_unref(void *data) {
    RlSetLayout *layout = data;
    if (!layout || !rl_unshare(&layout->shares))
        return;
    rl_array_free(&layout->bindings);
    free(layout);
}

size_t rl_set_layout_slot(const RlSetLayout *layout, uint32_t binding, uint32_t element) {
    RL_EACH (known, &layout->bindings)
        if (known->number == binding)
            return known->first + element;
    return SIZE_MAX;
}

void rl_pushed_roll_over(RlDevice *device, VkPipelineLayout handle, RlDescriptors *written) {
    const RlSetLayout *layout =
        written->count ? rl_table_get(&device->push_layouts, RL_KEY(handle)) : NULL;
    for (size_t i = 0; layout && i < written->count; i++) {
        RlDescriptor *descriptor = &written->items[i];
        size_t slot = rl_set_layout_slot(layout, descriptor->binding, descriptor->element);
        RL_EACH (binding, &layout->bindings) {
            if (slot >= binding->first && slot - binding->first < binding->count) {
                descriptor->binding = binding->number;
                descriptor->element = (uint32_t)(slot - binding->first);
            }
        }
    }
}

static int compare_bindings(const void *a, const void *b) {
    return RL_COMPARE(((const RlBinding *)a)->number, ((const RlBinding *)b)->number);
}

/* The types that a mutable binding may take are listed elsewhere; most never hold a structure. */
static bool may_hold_structures(const VkDescriptorSetLayoutCreateInfo *info, uint32_t index) {
    VkDescriptorType type = info->pBindings[index].descriptorType;
    if (type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        return type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR;
    const VkMutableDescriptorTypeCreateInfoEXT *types =
        rl_chain_find(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    if (!types || index >= types->mutableDescriptorTypeListCount)
        return false;
    const VkMutableDescriptorTypeListEXT *list = &types->pMutableDescriptorTypeLists[index];
    for (uint32_t i = 0; i < list->descriptorTypeCount; i++)
        if (list->pDescriptorTypes[i] == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
            return true;
    return false;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_layout(VkDevice handle,
                                                    const VkDescriptorSetLayoutCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkDescriptorSetLayout *created) {
    RlDevice *device = rl_device_of(handle);
    VkResult result = device->vk.CreateDescriptorSetLayout(handle, info, allocator, created);
    RlSetLayout *layout = result == VK_SUCCESS ? rl_new(RlSetLayout) : NULL;
    if (!layout)
        return result;
    for (uint32_t i = 0; i < info->bindingCount; i++)
        if (may_hold_structures(info, i))
            (void)rl_array_add(&layout->bindings, (RlBinding){info->pBindings[i].binding,
                                                              info->pBindings[i].descriptorCount});
    layout->pushed = info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    rl_array_sort(&layout->bindings, compare_bindings);
    size_t slots = 0;
    RL_EACH (binding, &layout->bindings) {
        binding->first = slots;
        slots += binding->count;
    }
    if (!slots || !rl_table_add(&device->set_layouts, RL_KEY(*created), layout))
        rl_set_layout_unref(layout);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_layout(VkDevice handle, VkDescriptorSetLayout layout,
                                                 const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    rl_set_layout_unref(rl_table_remove(&device->set_layouts, RL_KEY(layout)));
    device->vk.DestroyDescriptorSetLayout(handle, layout, allocator);
}

/* All that we keep of a pipeline layout is the one set that can be pushed. */
static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkPipelineLayout *created) {
    RlDevice *device = rl_device_of(handle);
    VkResult result = device->vk.CreatePipelineLayout(handle, info, allocator, created);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->setLayoutCount; i++) {
        RlSetLayout *layout = rl_table_get(&device->set_layouts, RL_KEY(info->pSetLayouts[i]));
        if (layout && layout->pushed &&
            rl_table_add(&device->push_layouts, RL_KEY(*created), layout))
            rl_share(&layout->shares);
    }
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout,
                                                          const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    rl_set_layout_unref(rl_table_remove(&device->push_layouts, RL_KEY(layout)));
    device->vk.DestroyPipelineLayout(handle, layout, allocator);
}

void rl_layouts_close(RlDevice *device) {
    rl_table_clear(&device->push_layouts, rl_set_layout_unref);
    rl_table_clear(&device->set_layouts, rl_set_layout_unref);
}

const RlHook rl_layout_hooks[] = {
    RL_HOOK(CreateDescriptorSetLayout, create_layout),
    RL_HOOK(DestroyDescriptorSetLayout, destroy_layout),
    RL_HOOK(CreatePipelineLayout, create_pipeline_layout),
    RL_HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
    {0},
};

#include "capture/layer/objects/layouts.h"

#include "capture/layer/util/chain.h"

/* For each set, its layout or NULL. */
typedef RL_ARRAY(RlSetLayout *) PipelineLayout;

void rl_set_layout_unref(void *data) {
    RlSetLayout *layout = data;
    if (!layout || !rl_ref_release(&layout->references))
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

const RlSetLayout *rl_layout_of_set(RlDevice *device, VkPipelineLayout handle, uint32_t set) {
    const PipelineLayout *layout = rl_hash_map_get(&device->pipeline_layouts, RL_KEY(handle));
    return layout && set < layout->count ? layout->items[set] : NULL;
}

void rl_pushed_roll_over(RlDevice *device, VkPipelineLayout handle, uint32_t set,
                         RlDescriptors *written) {
    const RlSetLayout *layout = written->count ? rl_layout_of_set(device, handle, set) : NULL;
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
    return RL_ORDER(((const RlBinding *)a)->number, ((const RlBinding *)b)->number);
}

/* The types that a mutable binding may take are listed elsewhere. */
static VkMutableDescriptorTypeListEXT types_of(const VkDescriptorSetLayoutCreateInfo *info,
                                               uint32_t index) {
    const VkDescriptorType *type = &info->pBindings[index].descriptorType;
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        rl_chain_find(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    bool listed = *type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT && lists &&
                  index < lists->mutableDescriptorTypeListCount;
    return listed ? lists->pMutableDescriptorTypeLists[index]
                  : (VkMutableDescriptorTypeListEXT){1, type};
}

static bool may_hold_structures(VkMutableDescriptorTypeListEXT types) {
    for (uint32_t i = 0; i < types.descriptorTypeCount; i++)
        if (types.pDescriptorTypes[i] == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
            return true;
    return false;
}

static size_t descriptor_size(const RlDevice *device, VkDescriptorType type) {
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT *sizes = &device->descriptor_sizes;
    bool robust = device->can.robust_buffers;
    switch (type) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
        return sizes->samplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return sizes->combinedImageSamplerDescriptorSize;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        return sizes->sampledImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
        return sizes->storageImageDescriptorSize;
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return sizes->inputAttachmentDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        return robust ? sizes->robustUniformTexelBufferDescriptorSize
                      : sizes->uniformTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return robust ? sizes->robustStorageTexelBufferDescriptorSize
                      : sizes->storageTexelBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        return robust ? sizes->robustUniformBufferDescriptorSize
                      : sizes->uniformBufferDescriptorSize;
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return robust ? sizes->robustStorageBufferDescriptorSize
                      : sizes->storageBufferDescriptorSize;
    default:
        return sizes->accelerationStructureDescriptorSize;
    }
}

static uint32_t stride_of(const RlDevice *device, VkMutableDescriptorTypeListEXT types) {
    size_t stride = 0;
    for (uint32_t i = 0; i < types.descriptorTypeCount; i++)
        stride = RL_MAX(stride, descriptor_size(device, types.pDescriptorTypes[i]));
    return (uint32_t)stride;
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
    layout->pushed = info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR;
    layout->in_buffer =
        !layout->pushed && info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkMutableDescriptorTypeListEXT types = types_of(info, i);
        RlBinding binding = {info->pBindings[i].binding, info->pBindings[i].descriptorCount};
        if (!binding.count || !may_hold_structures(types))
            continue;
        if (layout->in_buffer) {
            binding.stride = stride_of(device, types);
            device->vk.GetDescriptorSetLayoutBindingOffsetEXT(handle, *created, binding.number,
                                                              &binding.offset);
        }
        (void)rl_array_add(&layout->bindings, binding);
    }
    rl_array_sort(&layout->bindings, compare_bindings);
    size_t slots = 0;
    RL_EACH (binding, &layout->bindings) {
        binding->first = slots;
        slots += binding->count;
    }
    if (!slots || !rl_hash_map_add(&device->set_layouts, RL_KEY(*created), layout))
        rl_set_layout_unref(layout);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_layout(VkDevice handle, VkDescriptorSetLayout layout,
                                                 const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    rl_set_layout_unref(rl_hash_map_remove(&device->set_layouts, RL_KEY(layout)));
    device->vk.DestroyDescriptorSetLayout(handle, layout, allocator);
}

static void free_pipeline_layout(void *data) {
    PipelineLayout *layout = data;
    if (!layout)
        return;
    RL_EACH (set, layout)
        rl_set_layout_unref(*set);
    rl_array_free(layout);
    free(layout);
}

/* A set that is allocated knows its own layout, so only the others are kept. */
static VKAPI_ATTR VkResult VKAPI_CALL create_pipeline_layout(VkDevice handle,
                                                             const VkPipelineLayoutCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkPipelineLayout *created) {
    RlDevice *device = rl_device_of(handle);
    VkResult result = device->vk.CreatePipelineLayout(handle, info, allocator, created);
    PipelineLayout *layout = result == VK_SUCCESS ? rl_new(PipelineLayout) : NULL;
    for (uint32_t i = 0; layout && i < info->setLayoutCount; i++) {
        RlSetLayout *set = rl_hash_map_get(&device->set_layouts, RL_KEY(info->pSetLayouts[i]));
        if (!set || !(set->pushed || set->in_buffer) || !rl_array_reserve(layout, i + 1))
            continue;
        layout->items[i] = rl_ref(set);
        layout->count = i + 1;
    }
    if (!layout || !layout->count ||
        !rl_hash_map_add(&device->pipeline_layouts, RL_KEY(*created), layout))
        free_pipeline_layout(layout);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout,
                                                          const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    free_pipeline_layout(rl_hash_map_remove(&device->pipeline_layouts, RL_KEY(layout)));
    device->vk.DestroyPipelineLayout(handle, layout, allocator);
}

void rl_layouts_close(RlDevice *device) {
    rl_hash_map_clear(&device->pipeline_layouts, free_pipeline_layout);
    rl_hash_map_clear(&device->set_layouts, rl_set_layout_unref);
}

const RlHook rl_layout_hooks[] = {
    RL_HOOK(CreateDescriptorSetLayout, create_layout),
    RL_HOOK(DestroyDescriptorSetLayout, destroy_layout),
    RL_HOOK(CreatePipelineLayout, create_pipeline_layout),
    RL_HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
    {0},
};

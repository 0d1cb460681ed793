#include "capture/layer/objects/templates.h"

#include <string.h>

typedef struct {
    VkPipelineBindPoint point;
    size_t count;
    VkDescriptorUpdateTemplateEntry items[]; /* Those for structures. */
} Template;

static VKAPI_ATTR VkResult VKAPI_CALL
create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,
                const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *created) {
    RlDevice *device = rl_device_of(handle);
    VkResult result = device->vk.CreateDescriptorUpdateTemplate(handle, info, allocator, created);
    size_t size = sizeof(Template) +
                  info->descriptorUpdateEntryCount * sizeof(VkDescriptorUpdateTemplateEntry);
    Template *template = result == VK_SUCCESS ? rl_allocate(1, size) : NULL;
    if (!template)
        return result;
    template->point = info->pipelineBindPoint;
    for (uint32_t i = 0; i < info->descriptorUpdateEntryCount; i++)
        if (info->pDescriptorUpdateEntries[i].descriptorType ==
            VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
            template->items[template->count++] = info->pDescriptorUpdateEntries[i];
    if (!template->count || !rl_hash_map_add(&device->templates, RL_KEY(*created), template))
        free(template);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL destroy_template(VkDevice handle,
                                                   VkDescriptorUpdateTemplate template,
                                                   const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    free(rl_hash_map_remove(&device->templates, RL_KEY(template)));
    device->vk.DestroyDescriptorUpdateTemplate(handle, template, allocator);
}

VkPipelineBindPoint rl_template_list(RlDevice *device, VkDescriptorUpdateTemplate handle,
                                     const void *data, uint32_t index, RlDescriptors *found) {
    const Template *template = rl_hash_map_get(&device->templates, RL_KEY(handle));
    if (!template)
        return VK_PIPELINE_BIND_POINT_MAX_ENUM;
    RL_EACH (entry, template) {
        for (uint32_t i = 0; i < entry->descriptorCount; i++) {
            RlDescriptor descriptor = {index, entry->dstBinding, entry->dstArrayElement + i};
            memcpy(&descriptor.structure, (const char *)data + entry->offset + i * entry->stride,
                   sizeof descriptor.structure);
            (void)rl_array_add(found, descriptor);
        }
    }
    return template->point;
}

static VKAPI_ATTR void VKAPI_CALL update_with_template(VkDevice handle, VkDescriptorSet set,
                                                       VkDescriptorUpdateTemplate template,
                                                       const void *data) {
    RlDevice *device = rl_device_of(handle);
    device->vk.UpdateDescriptorSetWithTemplate(handle, set, template, data);
    RlDescriptors written = {0};
    rl_template_list(device, template, data, 0, &written);
    rl_set_write(device, set, &written);
}

void rl_templates_close(RlDevice *device) {
    rl_hash_map_clear(&device->templates, free);
}

const RlHook rl_template_hooks[] = {
    RL_HOOK(CreateDescriptorUpdateTemplate, create_template),
    RL_HOOK(DestroyDescriptorUpdateTemplate, destroy_template),
    RL_HOOK(UpdateDescriptorSetWithTemplate, update_with_template),
    {0},
};

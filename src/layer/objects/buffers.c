#include "layer/objects/buffers.h"

#include "layer/util/chain.h"

typedef struct {
    RlRange range; /* Empty until the program asks for the address. */
    VkBuffer handle;
    VkDeviceSize size;
} Buffer;

/* Lets us copy from every buffer that may hold build inputs or the size of a dispatch. Returns the
 * usage that the program asked for. */
static uint64_t allow_copies(VkBufferCreateInfo *info, RlScratch *scratch) {
    const RlFlags2Info *chained = rl_chain_find(info->pNext, RL_TYPE_BUFFER_USAGE_FLAGS_2);
    uint64_t usage = chained ? chained->flags : info->usage;
    if (!(usage &
          (VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT)) ||
        (usage & VK_BUFFER_USAGE_TRANSFER_SRC_BIT))
        return usage;
    RlFlags2Info *changed = rl_chain_edit(scratch, &info->pNext, RL_TYPE_BUFFER_USAGE_FLAGS_2);
    if (changed)
        changed->flags |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    else
        info->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
    return usage;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_buffer(VkDevice handle, const VkBufferCreateInfo *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkBuffer *created) {
    RlDevice *device = rl_device_of(handle);
    RlScratch scratch = {0};
    VkBufferCreateInfo changed = *info;
    uint64_t usage = allow_copies(&changed, &scratch);
    VkResult result = device->vk.CreateBuffer(handle, &changed, allocator, created);
    rl_scratch_free(&scratch);
    if (result != VK_SUCCESS || !(usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT))
        return result;
    Buffer *buffer = rl_new(Buffer);
    if (buffer) {
        *buffer = (Buffer){.handle = *created, .size = info->size};
        if (!rl_table_add(&device->buffers, RL_KEY(*created), buffer))
            free(buffer);
    }
    return result;
}

/* The answer must suit the buffer as we will create it. */
static VKAPI_ATTR void VKAPI_CALL get_requirements(VkDevice handle,
                                                   const VkDeviceBufferMemoryRequirements *query,
                                                   VkMemoryRequirements2 *requirements) {
    RlScratch scratch = {0};
    VkBufferCreateInfo info = *query->pCreateInfo;
    allow_copies(&info, &scratch);
    const VkDeviceBufferMemoryRequirements changed = {query->sType, query->pNext, &info};
    rl_device_of(handle)->vk.GetDeviceBufferMemoryRequirements(handle, &changed, requirements);
    rl_scratch_free(&scratch);
}

static VKAPI_ATTR VkDeviceAddress VKAPI_CALL get_address(VkDevice handle,
                                                         const VkBufferDeviceAddressInfo *info) {
    RlDevice *device = rl_device_of(handle);
    VkDeviceAddress address = device->vk.GetBufferDeviceAddress(handle, info);
    Buffer *buffer = rl_table_get(&device->buffers, RL_KEY(info->buffer));
    if (!buffer || !address)
        return address;
    pthread_rwlock_wrlock(&device->ranges_lock);
    if (!buffer->range.end) {
        buffer->range = (RlRange){address, address + buffer->size};
        device->ranges = rl_ranges_insert(device->ranges, &buffer->range);
    }
    pthread_rwlock_unlock(&device->ranges_lock);
    return address;
}

static VKAPI_ATTR void VKAPI_CALL destroy_buffer(VkDevice handle, VkBuffer destroyed,
                                                 const VkAllocationCallbacks *allocator) {
    RlDevice *device = rl_device_of(handle);
    Buffer *buffer = rl_table_remove(&device->buffers, RL_KEY(destroyed));
    if (buffer && buffer->range.end) {
        pthread_rwlock_wrlock(&device->ranges_lock);
        device->ranges = rl_ranges_remove(device->ranges, &buffer->range);
        pthread_rwlock_unlock(&device->ranges_lock);
    }
    free(buffer);
    device->vk.DestroyBuffer(handle, destroyed, allocator);
}

bool rl_buffer_at(RlDevice *device, VkDeviceAddress address, RlBufferPlace *place) {
    pthread_rwlock_rdlock(&device->ranges_lock);
    const Buffer *buffer = (const Buffer *)rl_ranges_find(device->ranges, address, address + 1);
    if (buffer)
        *place = (RlBufferPlace){buffer->handle, address - buffer->range.start,
                                 buffer->range.end - address};
    pthread_rwlock_unlock(&device->ranges_lock);
    return buffer != NULL;
}

bool rl_buffer_has_address(RlDevice *device, VkBuffer buffer) {
    return rl_table_get(&device->buffers, RL_KEY(buffer)) != NULL;
}

void rl_buffers_close(RlDevice *device) {
    rl_table_clear(&device->buffers, free);
    device->ranges = NULL;
}

const RlHook rl_buffer_hooks[] = {
    RL_HOOK(CreateBuffer, create_buffer),
    RL_HOOK(GetDeviceBufferMemoryRequirements, get_requirements),
    RL_HOOK(GetBufferDeviceAddress, get_address),
    RL_HOOK(DestroyBuffer, destroy_buffer),
    {0},
};

#include "capture/layer/objects/descriptor-buffers.h"

#include "capture/writer/rlcap.h"

#include <string.h>

/* Of one binding. Every dispatch pays for the copy, and an array may have a million elements. */
enum { MAX_RANGE_BYTES = 64 << 10 };

/* By a hash of the descriptor. It outlives the devices, as a capture may be saved after them. */
static RlHashMap addresses;

static uint64_t key_of(uint32_t device_id, const void *descriptor, size_t size) {
    return (rl_rlcap_checksum(descriptor, size) + 2 * (uint64_t)device_id) | 1;
}

static VKAPI_ATTR void VKAPI_CALL get_descriptor(VkDevice handle,
                                                 const VkDescriptorGetInfoEXT *info, size_t size,
                                                 void *descriptor) {
    const RlDevice *device = rl_device_of(handle);
    bool followed = info->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR && device->control;
    /* A driver may leave bytes as they were, and zeroes keep one structure to one key. */
    void *bytes = followed ? rl_allocate(1, size) : NULL;
    device->vk.GetDescriptorEXT(handle, info, size, bytes ? bytes : descriptor);
    if (!bytes)
        return;
    memcpy(descriptor, bytes, size);
    uint64_t key = key_of(device->id, bytes, size);
    free(bytes);
    VkDeviceAddress *address = rl_duplicate(&info->data.accelerationStructure, 1, sizeof *address);
    if (address && !rl_hash_map_add(&addresses, key, address))
        free(address);
}

void rl_descriptor_ranges_add(RlDevice *device, RlDescriptorRanges *ranges, uint32_t index,
                              const RlSetLayout *layout, VkDeviceAddress address,
                              RlHeldBuffers *held) {
    uint32_t size = (uint32_t)device->descriptor_sizes.accelerationStructureDescriptorSize;
    RL_EACH (binding, &layout->bindings) {
        RlBufferPlace place;
        if (!binding->stride || !rl_buffer_at(device, address + binding->offset, held, &place))
            continue;
        /* An array of variable length may end with its buffer. */
        uint32_t room = (uint32_t)RL_MIN(place.available, MAX_RANGE_BYTES) / binding->stride;
        if (room)
            (void)rl_array_add(
                ranges, (RlDescriptorRange){index, binding->number, RL_MIN(binding->count, room),
                                            binding->stride, size, place.buffer, place.offset});
    }
}

bool rl_descriptor_ranges_equal(const RlDescriptorRanges *a, const RlDescriptorRanges *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        const RlDescriptorRange *first = &a->items[i], *second = &b->items[i];
        equal = first->set == second->set && first->binding == second->binding &&
                first->buffer == second->buffer && first->offset == second->offset;
    }
    return equal;
}

static VkDeviceSize size_of(const RlDescriptorRange *range) {
    return (VkDeviceSize)range->count * range->stride;
}

VkDeviceSize rl_descriptor_ranges_size(const RlDescriptorRanges *ranges) {
    VkDeviceSize size = 0;
    RL_EACH (range, ranges)
        size += size_of(range);
    return size;
}

void rl_descriptor_ranges_copy(const RlDevice *device, VkCommandBuffer commands,
                               const RlDescriptorRanges *ranges, VkBuffer target,
                               VkDeviceSize offset) {
    RL_EACH (range, ranges) {
        const VkBufferCopy region = {range->offset, offset, size_of(range)};
        device->vk.CmdCopyBuffer(commands, range->buffer, target, 1, &region);
        offset += region.size;
    }
}

bool rl_descriptor_ranges_find(uint32_t device_id, const RlDescriptorRanges *ranges,
                               const uint8_t *copy, const RlDescriptor *wanted,
                               VkDeviceAddress *address) {
    RL_EACH (range, ranges) {
        if (range->set == wanted->set && range->binding == wanted->binding &&
            wanted->element < range->count) {
            const uint8_t *descriptor = copy + (size_t)wanted->element * range->stride;
            const VkDeviceAddress *found =
                rl_hash_map_get(&addresses, key_of(device_id, descriptor, range->size));
            *address = found ? *found : 0;
            return found != NULL;
        }
        copy += size_of(range);
    }
    return false;
}

const RlHook rl_descriptor_buffer_hooks[] = {RL_HOOK(GetDescriptorEXT, get_descriptor), {0}};

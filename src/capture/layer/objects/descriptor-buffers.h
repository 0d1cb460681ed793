/* Descriptors in the program's own buffers. Only the GPU knows what those hold when a shader runs,
 * so it copies them, and the bytes are looked up among those that the driver has handed out. */
#pragma once

#include "capture/layer/objects/buffers.h"
#include "capture/layer/objects/layouts.h"

/* The descriptors of one binding that may hold structures. */
typedef struct {
    uint32_t set, binding, count;
    uint32_t stride, size; /* Of a descriptor. The stride of a mutable one may be larger. */
    VkBuffer buffer;
    VkDeviceSize offset;
} RlDescriptorRange;

typedef RL_ARRAY(RlDescriptorRange) RlDescriptorRanges;

/* Adds those of set number `index`, which lies at `address`. */
void rl_descriptor_ranges_add(RlDevice *device, RlDescriptorRanges *ranges, uint32_t index,
                              const RlSetLayout *layout, VkDeviceAddress address,
                              RlHeldBuffers *held);
bool rl_descriptor_ranges_equal(const RlDescriptorRanges *a, const RlDescriptorRanges *b);

/* A copy of the ranges has this size, and is recorded outside a render pass. */
VkDeviceSize rl_descriptor_ranges_size(const RlDescriptorRanges *ranges);
void rl_descriptor_ranges_copy(const RlDevice *device, VkCommandBuffer commands,
                               const RlDescriptorRanges *ranges, VkBuffer target,
                               VkDeviceSize offset);

/* The address of the structure that a descriptor in `copy` names, which is 0 for a null one. False
 * if it is not known. The device may be gone. */
bool rl_descriptor_ranges_find(uint32_t device_id, const RlDescriptorRanges *ranges,
                               const uint8_t *copy, const RlDescriptor *wanted,
                               VkDeviceAddress *address);

/* The program's buffers, found by device address. */
#pragma once

#include "layer/device.h"

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset, available; /* From the address to the buffer's end. */
} RlBufferPlace;

/* The buffers that our copies in one command buffer read. Buffers may share memory, so the one that
 * we find at an address need not be the one that the program keeps until its command has run. */
typedef RL_ARRAY(struct RlBuffer *) RlHeldBuffers;

/* False if no buffer holds the address. The driver keeps the buffer until `held` is released. */
bool rl_buffer_at(RlDevice *device, VkDeviceAddress address, RlHeldBuffers *held,
                  RlBufferPlace *place);
void rl_buffers_release(RlDevice *device, RlHeldBuffers *held);
bool rl_buffer_has_address(RlDevice *device, VkBuffer buffer);
/* Only for one with an address; false if it is sparse. */
bool rl_buffer_is_bound(RlDevice *device, VkBuffer handle);
void rl_buffers_close(RlDevice *device);

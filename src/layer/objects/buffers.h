/* The program's buffers, found by device address. */
#pragma once

#include "layer/device.h"

typedef struct {
    VkBuffer buffer;
    VkDeviceSize offset, available; /* From the address to the buffer's end. */
} RlBufferPlace;

/* False if no buffer holds the address. */
bool rl_buffer_at(RlDevice *device, VkDeviceAddress address, RlBufferPlace *place);
bool rl_buffer_has_address(RlDevice *device, VkBuffer buffer);
void rl_buffers_close(RlDevice *device);

/* Where descriptor sets have room for acceleration structures. Other layouts are not followed. */
#pragma once

#include "capture/layer/objects/descriptors.h"

typedef struct {
    uint32_t number, count;
    size_t first; /* Among the set's slots. A write that overflows goes on in the next binding. */
    VkDeviceSize offset; /* In a descriptor buffer. */
    uint32_t stride;     /* Likewise; 0 if the layout is not for one. */
} RlBinding;

/* Read-only. */
typedef struct {
    RlRefCount references;
    bool pushed, in_buffer;
    RL_ARRAY(RlBinding) bindings; /* In order, and only those for structures. */
} RlSetLayout;

/* Takes an RlSetLayout, or NULL. */
void rl_set_layout_unref(void *data);
/* SIZE_MAX if the binding holds no structures. */
size_t rl_set_layout_slot(const RlSetLayout *layout, uint32_t binding, uint32_t element);

/* NULL unless it is followed, and is pushed or lies in a descriptor buffer. It lasts as long as the
 * pipeline layout. */
const RlSetLayout *rl_layout_of_set(RlDevice *device, VkPipelineLayout handle, uint32_t set);

/* Moves pushed descriptors that lie past the end of their binding to the one that they fill. */
void rl_pushed_roll_over(RlDevice *device, VkPipelineLayout handle, uint32_t set,
                         RlDescriptors *written);

void rl_layouts_close(RlDevice *device);

/* Descriptor update templates that write acceleration structures. */
#pragma once

#include "capture/layer/objects/descriptors.h"

/* Adds what the template makes of `data` to `found`, as descriptors of set number `index`. Returns
 * the bind point that a template for push descriptors was made for. */
VkPipelineBindPoint rl_template_list(RlDevice *device, VkDescriptorUpdateTemplate handle,
                                     const void *data, uint32_t index, RlDescriptors *found);

void rl_templates_close(RlDevice *device);

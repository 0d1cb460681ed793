/* Lets a Vulkan program choose what the Raylens layer captures. There is nothing to link, and
 * without the layer a call does nothing. Include <vulkan/vulkan.h> first.
 *
 *     rl_trigger(vkGetDeviceProcAddr, device, RL_CAPTURE_NEXT);
 *
 * Run the program with the trigger `request` to get only the captures that it asks for. */
#ifndef RAYLENS_TRIGGER_H
#define RAYLENS_TRIGGER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum RlTriggerAction {
    /* The next frame that traces rays; before the first present, the next such submission. */
    RL_CAPTURE_NEXT = 0,
    /* Everything that is submitted between these two, on any device. */
    RL_CAPTURE_BEGIN = 1,
    RL_CAPTURE_END = 2,
} RlTriggerAction;

#define RL_TRIGGER_FUNCTION "vkTriggerCaptureRAYLENS"
typedef void(VKAPI_PTR *RlTriggerFunction)(VkDevice device, uint32_t action);

/* Returns whether the layer is there. Thread-safe. */
static inline bool rl_trigger(PFN_vkGetDeviceProcAddr get_function, VkDevice device,
                              RlTriggerAction action) {
    RlTriggerFunction trigger = (RlTriggerFunction)get_function(device, RL_TRIGGER_FUNCTION);
    if (trigger)
        trigger(device, (uint32_t)action);
    return trigger != 0;
}

#endif

/* Commands that fill the RlReadings of a block. None may be recorded inside a render pass. */
#pragma once

#include "layer/commands/commands.h"

typedef struct {
    VkQueryPool pool; /* Null if the queue has no clock. */
    uint32_t first;
} RlTimer;

RlTimer rl_timer_start(RlCommands *commands);
/* Returns the clock to read the ticks with. */
RlClock rl_timer_stop(RlCommands *commands, RlTimer timer, const RlBlock *block);

/* These come after a barrier that follows the command. */
bool rl_measure_compacted_size(RlCommands *commands, VkAccelerationStructureKHR structure,
                               const RlBlock *block);
void rl_measure_log(const RlDevice *device, VkCommandBuffer commands, const RlBlock *block);

/* Hands a command buffer's query pools back to the device. */
void rl_queries_release(RlCommands *commands);
void rl_queries_close(RlDevice *device);

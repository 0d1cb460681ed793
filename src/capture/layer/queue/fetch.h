/* Inputs that change every frame stay in device memory, since sending them to the host would cost
 * more than the builds do. This brings over those that a capture needs. Under the layer's lock. */
#pragma once

#include "capture/layer/objects/structures.h"
#include "capture/layer/queue/queue.h"

void rl_fetch_want(const RlBuild *build);
/* Sets the references of a new TLAS. Of instances in device memory, only they are brought over. */
void rl_fetch_references(RlBuild *tlas);
bool rl_fetch_waits(const RlDevice *device);
/* Copies those that are sure to have been written before `commands` run. */
void rl_fetch_record(RlSubmission *submission, VkCommandBuffer commands);
/* Whether all have come, or the program has left us no chance for too long. */
bool rl_fetch_settled(void);
void rl_fetch_close(const RlDevice *device);

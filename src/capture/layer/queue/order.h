/* Puts batches in the order in which they run. That is the order of submission, except that a
 * batch may wait for a timeline value that a later call signals. Under the layer's lock. */
#pragma once

#include "capture/layer/queue/batch.h"

/* Takes the batch. */
void rl_order_add(RlQueue *queue, RlBatch *batch);
/* Enters in the history each batch that no longer waits for a call of the program's. */
void rl_order_advance(void);
/* Discards the device's batches that never ran. */
void rl_order_close(RlDevice *device);

/* The layer's thread, which saves captures while the program runs on, and what happens when a
 * device or the process ends. None of these is called under the layer's lock. */
#pragma once

#include "capture/layer/device.h"

void rl_worker_on_instance(void);
void rl_worker_on_device(const RlDevice *device);
/* For the message at exit. `offered` says whether the GPU has ray tracing. */
void rl_worker_on_plain_device(const char *gpu, bool offered);

/* Saves what is due, and keeps the thread away from the device until it is resumed. */
void rl_worker_pause_for_end(const RlDevice *device);
void rl_worker_resume(void);

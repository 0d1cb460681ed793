/* What the fuzz targets share. Each is one file that defines LLVMFuzzerTestOneInput, and aborts
 * when the product breaks a promise. CONTRIBUTING.md says how to run them. */
#pragma once

#include "core/model/capture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The path of a file in memory that holds these bytes, until the next call. */
const char *rl_fuzz_file(const void *data, size_t size);

/* Does to a capture what the window would: builds, summarises, lists, traces and replays. */
void rl_fuzz_use_capture(RlCapture *capture);
/* The same for a file, which may be refused, but only with a message. */
void rl_fuzz_use_file(const char *path);

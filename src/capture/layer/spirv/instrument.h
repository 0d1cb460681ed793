/* Decides where in a shader's functions the probes go. */
#pragma once

#include "capture/layer/spirv/builder.h"

/* Copies the module's functions to `out`, with probes in those that the entry point reaches. */
void rl_instrument(RlBuilder *builder, const RlRewriteOptions *options, RlBuffer *out);

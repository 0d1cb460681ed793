/* A GPU tests depth before shading unless the shader could tell. Writing the log would end that,
 * and hidden fragments would trace rays that they never did; asking for early tests prevents it. */
#pragma once

#include "capture/layer/spirv/module.h"

/* Whether a fragment shader can be given early tests with no change to what it does. False also
 * if it has them already. */
bool rl_can_add_early_tests(const RlModule *module);

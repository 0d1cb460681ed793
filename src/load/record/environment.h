/* The environment in which the Vulkan loader puts the layer into a program. */
#pragma once

#include "base/error.h"

/* The path of the layer's manifest, in this build tree or this installation. */
char *rl_find_layer_manifest(GError **error);

/* This process's environment, without the layer's own settings, and with the layer enabled
 * nearest to the program. Free it with g_strfreev. */
char **rl_layer_environment(const char *manifest);

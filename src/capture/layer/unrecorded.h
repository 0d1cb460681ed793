/* Extensions that a capture cannot hold. Each gets a warning when the program first uses it, and
 * not when it is enabled: translators from DirectX enable whatever the driver has. Thread-safe. */
#pragma once

#include <stdbool.h>
#include <vulkan/vulkan.h>

typedef enum {
    RL_USE_NV_RAY_TRACING,
    RL_USE_CLUSTERS,
    RL_USE_PARTITIONS,
    RL_USE_MICROMAPS_EXT,
    RL_USE_MICROMAPS_KHR,
    RL_USE_DENSE_GEOMETRY,
    RL_USE_DISPLACEMENT,
    RL_USE_MOTION,
    RL_USE_SPHERES,
    RL_USE_SHADER_OBJECTS,
    RL_USE_GENERATED_EXT,
    RL_USE_GENERATED_NV,
    RL_USE_COUNT,
} RlUnrecordedUse;

void rl_warn_of_use(RlUnrecordedUse use);
bool rl_was_used(RlUnrecordedUse use);
/* Warns of those that a build uses. */
void rl_warn_of_build(const VkAccelerationStructureBuildGeometryInfoKHR *info);

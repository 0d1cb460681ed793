/* What raylens-probe prints for the doctor: lines of one of these words, a space, and text. */
#pragma once

#define RL_PROBE_NO_LOADER "no-loader"     /* The dynamic linker's message. */
#define RL_PROBE_LOADER "loader"           /* Its Vulkan version. */
#define RL_PROBE_NO_INSTANCE "no-instance" /* The VkResult. */
#define RL_PROBE_DEVICE "device"           /* RL_PROBE_HAS_* as a number, a space, and its name. */
#define RL_PROBE_DONE "done"

enum { RL_PROBE_HAS_STRUCTURES = 0x1, RL_PROBE_HAS_PIPELINES = 0x2, RL_PROBE_HAS_QUERIES = 0x4 };

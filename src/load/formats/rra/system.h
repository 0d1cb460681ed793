/* The chunks that describe the machine: API, GPU, system and driver settings. */
#pragma once

#include "core/model/capture.h"
#include "load/formats/container.h"

enum { RL_RRA_ASIC_SIZE = 608, RL_RRA_ASIC_NAME_SIZE = 256 };

/* Offsets in an AsicInfo chunk of version 2 or 3. */
enum {
    RL_RRA_ASIC_SHADER_CLOCK = 8,
    RL_RRA_ASIC_MEMORY_CLOCK = 16,
    RL_RRA_ASIC_MAX_SHADER_CLOCK = 32,
    RL_RRA_ASIC_MAX_MEMORY_CLOCK = 40,
    RL_RRA_ASIC_DEVICE_ID = 48,
    RL_RRA_ASIC_REVISION_ID = 52,
    RL_RRA_ASIC_MEMORY_SIZE = 136,
    RL_RRA_ASIC_BUS_BITS = 144,
    RL_RRA_ASIC_NAME = 160,
    RL_RRA_ASIC_MEMORY_OPERATIONS = 432,
    RL_RRA_ASIC_MEMORY_TYPE = 436,
};

/* The names of APIs as ApiInfo version 2 numbers them, and of AsicInfo's memory types; NULL past
 * the last. */
const char *rl_rra_api_name(uint32_t api);
const char *rl_rra_memory_type_name(uint32_t type);

/* A chunk that cannot be read costs its facts, with a warning. */
bool rl_rra_system_load(RlContainer *container, bool from_radv, RlCapture *capture, GError **error);

/* Hardware models: how a GPU family shapes and stores its trees. Each is a row of a table. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { RL_BOUNDS_FLOAT32, RL_BOUNDS_QUANTIZED12 } RlBoundsPrecision;

typedef struct {
    const char *name; /* As `--hardware` spells it. */
    const char *title;
    uint32_t box_width;      /* Children of a box node. */
    uint32_t leaf_triangles; /* Most triangles in a leaf. */
    RlBoundsPrecision precision;
    uint32_t header_size, box_node_size, leaf_size, instance_node_size; /* Bytes. */
} RlHardware;

const RlHardware *rl_hardware_all(size_t *count);
const RlHardware *rl_hardware_default(void);
/* Ignores letter case. NULL if there is no such model. */
const RlHardware *rl_hardware_find(const char *name);
/* Fails, listing the models, for a name that is neither NULL nor one of them. */
bool rl_hardware_check(const char *name, GError **error);

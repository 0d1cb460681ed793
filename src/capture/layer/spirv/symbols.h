/* The names that a module's debug information gives to a shader and its call sites. */
#pragma once

#include "capture/layer/spirv/module.h"

#include <raylens/types.h>

enum { RL_SYMBOL_BYTES = 128 };

/* Absent text is empty. Files have no folders. */
typedef struct {
    RlCallKind kind;
    uint32_t line;
    char file[RL_SYMBOL_BYTES], function[RL_SYMBOL_BYTES];
    char callers[2 * RL_SYMBOL_BYTES]; /* As in RlCallSiteDesc, as many as fit. */
} RlSiteSymbols;

struct RlShaderSymbols {
    char file[RL_SYMBOL_BYTES];
    char function[RL_SYMBOL_BYTES]; /* The entry point's, which a compiler may export as "main". */
    RlSiteSymbols *sites;           /* As rl_starts_ray numbers them. */
    uint32_t *constant_ids;         /* Of its specialization constants, in rising order. */
    uint32_t site_count, constant_count;
};

/* Fills `symbols`, which starts from zero. Without memory it lacks some or all. */
void rl_symbols_read(const RlModule *module, RlShaderSymbols *symbols);
void rl_symbols_clear(RlShaderSymbols *symbols);

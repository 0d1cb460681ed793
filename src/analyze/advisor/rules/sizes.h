/* Sizes for the rules that remove whole BLASes. They are all the driver's or all ours, so that a
 * finding's objects add up to its saving. */
#pragma once

#include "analyze/advisor/rule-context.h"

typedef struct {
    const RlRuleContext *context;
    RlProvenance source;
    uint64_t total; /* Of the live TLASes and BLASes. */
} RlSizes;

RlSizes rl_sizes_of(const RlRuleContext *context);
uint64_t rl_sizes_blas(const RlSizes *sizes, uint32_t blas);

/* Lists a BLAS that an edit removes, and adds its size to the saving. */
void rl_sizes_add_removal(const RlSizes *sizes, RlFinding *finding, uint32_t blas,
                          const char *evidence);

/* Stacks of debug labels. A stack never changes, so a dispatch keeps its own by reference. */
#pragma once

#include "capture/layer/util/array.h"

#include <stdint.h>

/* The innermost label of a stack. NULL is the empty stack. */
typedef struct RlLabel {
    RlRefCount references;
    uint32_t depth; /* From 1. */
    struct RlLabel *outer;
    char text[];
} RlLabel;

/* What a run of commands does to the stack that it finds, which an earlier command buffer may
 * have left: it ends `closed` of those labels, then begins its own. */
typedef struct {
    uint32_t closed;
    RlLabel *opened;
    uint32_t dropped; /* Begun inside `opened` and not ended yet, but too deep to keep. */
} RlLabels;

void rl_label_unref(RlLabel *label);

void rl_labels_begin(RlLabels *labels, const char *text);
void rl_labels_end(RlLabels *labels);
/* The effect of `first` and then `second`. The caller releases its `opened`. */
RlLabels rl_labels_join(RlLabels first, RlLabels second);

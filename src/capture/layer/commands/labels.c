#include "capture/layer/commands/labels.h"

#include "capture/writer/limits.h"

#include <string.h>

void rl_label_unref(RlLabel *label) {
    while (label && rl_ref_release(&label->references)) {
        RlLabel *outer = label->outer;
        free(label);
        label = outer;
    }
}

void rl_labels_begin(RlLabels *labels, const char *text) {
    uint32_t depth = labels->opened ? labels->opened->depth + 1 : 1;
    size_t size = text ? strlen(text) + 1 : 1;
    bool fits = depth <= RL_MAX_MARKER_DEPTH && !labels->dropped;
    RlLabel *label = fits ? rl_allocate(1, sizeof *label + size) : NULL;
    if (!label) {
        labels->dropped++;
        return;
    }
    label->depth = depth;
    label->outer = labels->opened;
    if (text)
        memcpy(label->text, text, size);
    labels->opened = label;
}

void rl_labels_end(RlLabels *labels) {
    if (labels->dropped) {
        labels->dropped--;
        return;
    }
    RlLabel *ended = labels->opened;
    labels->closed += !ended;
    labels->opened = ended ? rl_ref(ended->outer) : NULL;
    rl_label_unref(ended);
}

static void begin_all(RlLabels *labels, const RlLabel *stack) {
    if (!stack)
        return;
    begin_all(labels, stack->outer);
    rl_labels_begin(labels, stack->text);
}

RlLabels rl_labels_join(RlLabels first, RlLabels second) {
    RlLabels both = {first.closed, rl_ref(first.opened), first.dropped};
    for (uint32_t i = 0; i < second.closed; i++)
        rl_labels_end(&both);
    if (both.opened || both.dropped)
        begin_all(&both, second.opened);
    else
        both.opened = rl_ref(second.opened);
    both.dropped += second.dropped;
    return both;
}

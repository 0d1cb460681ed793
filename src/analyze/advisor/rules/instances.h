/* A pass over instances, for the rules that judge each on its own. */
#pragma once

#include "analyze/advisor/rule-context.h"

typedef struct {
    bool (*is_faulty)(const RlRuleContext *context, uint32_t tlas, const RlInstance *instance);
    /* Adds it to the finding. */
    void (*report)(const RlRuleContext *context, RlFinding *finding, RlLocation location,
                   const RlInstance *instance, void *data);
    void *data;
} RlInstanceCheck;

/* Reports each faulty instance of the traced TLASes once, however many versions hold it. If there
 * is none, those of the frame's other builds make a note. */
void rl_check_instances(RlRuleContext *context, RlFinding *finding, const RlInstanceCheck *check);

/* The rule about the order of builds. */
#include "analyze/advisor/rules/rules.h"

/* The build that changed a BLAS after `sequence`, or RL_NONE. */
static uint32_t change_after(const RlRuleContext *context, uint32_t blas, uint64_t sequence) {
    RlBlas *const *blases = context->capture->blases;
    uint32_t next = context->uses[blas].successor;
    if (blases[blas]->base.build.sequence > sequence)
        return blas;
    /* An update into another object leaves its source as it was. */
    return next != RL_NONE && blases[next]->base.build.sequence > sequence &&
                   blases[next]->base.build.address == blases[blas]->base.build.address
               ? next
               : RL_NONE;
}

/* The build that changed an instance's BLAS between its TLAS's build and last trace, or RL_NONE. */
static uint32_t stale_build(const RlRuleContext *context, uint32_t tlas,
                            const RlInstance *instance) {
    const RlCapture *capture = context->capture;
    uint64_t built = capture->tlases[tlas]->base.build.sequence;
    uint32_t dispatch = context->scope[tlas].last_dispatch;
    if (!built || dispatch == RL_NONE || rl_instance_state(instance) != RL_STATE_ACTIVE)
        return RL_NONE;
    uint32_t change = change_after(context, instance->blas, built);
    return change != RL_NONE && capture->dispatches[dispatch].sequence >
                                    capture->blases[change]->base.build.sequence
               ? change
               : RL_NONE;
}

bool rl_rule_stale_tlases(RlRuleContext *context, RlFinding *finding, GError **error) {
    const RlCapture *capture = context->capture;
    g_autofree bool *listed = rl_try_new(bool, capture->blas_count, "BLASes", error);
    for (uint32_t t = 0; listed && t < capture->tlas_count; t++)
        for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++) {
            uint32_t change = stale_build(context, t, &capture->tlases[t]->instances[i]);
            if (change == RL_NONE)
                continue;
            const RlInstance *next = rl_scope_next_instance(context->scope, capture, t, i);
            if (next && stale_build(context, context->scope[t].next, next) != RL_NONE)
                continue;
            finding->affected++;
            if (!listed[change])
                rl_finding_add(finding, capture, rl_location_blas(change), 0,
                               "It was %s after TLAS %u was built, which dispatch %u then traced.",
                               capture->blases[change]->base.build.is_update ? "updated" : "built",
                               t, context->scope[t].last_dispatch);
            listed[change] = true;
        }
    return listed != NULL;
}

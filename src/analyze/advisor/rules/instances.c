#include "analyze/advisor/rules/instances.h"

#include "core/model/objects.h"

static void check_tlas(const RlRuleContext *context, RlFinding *finding,
                       const RlInstanceCheck *check, uint32_t index) {
    const RlTlas *tlas = context->capture->tlases[index];
    for (uint32_t slot = 0; slot < tlas->instance_count; slot++) {
        if (!check->is_faulty(context, index, &tlas->instances[slot]))
            continue;
        const RlInstance *next =
            rl_scope_next_instance(context->scope, context->capture, index, slot);
        if (!next || !check->is_faulty(context, context->scope[index].next, next))
            check->report(context, finding, rl_location_instance(index, slot),
                          &tlas->instances[slot], check->data);
    }
}

void rl_check_instances(RlRuleContext *context, RlFinding *finding, const RlInstanceCheck *check) {
    const RlCapture *capture = context->capture;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (context->scope[t].traced)
            check_tlas(context, finding, check, t);
    if (finding->object_count > 0)
        return;
    context->reporting.ceiling = RL_SEVERITY_NOTE;
    context->reporting.caveat = "No ray of this capture traced that TLAS.";
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        bool built_now = capture->tlases[t]->base.build.in_frame &&
                         rl_capture_is_live(capture, (RlTarget){.index = t});
        if (!context->scope[t].traced && (context->scope[t].in_scope || built_now))
            check_tlas(context, finding, check, t);
    }
}

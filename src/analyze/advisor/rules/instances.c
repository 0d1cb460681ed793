#include "analyze/advisor/rules/instances.h"

#include "core/model/objects.h"

static void check_tlas(const RlInquiry *inquiry, RlFinding *finding, const RlInstanceCheck *check,
                       uint32_t index) {
    const RlTlas *tlas = inquiry->capture->tlases[index];
    for (uint32_t slot = 0; slot < tlas->instance_count; slot++) {
        if (!check->is_faulty(inquiry, index, &tlas->instances[slot]))
            continue;
        const RlInstance *next =
            rl_scope_next_instance(inquiry->scope, inquiry->capture, index, slot);
        if (!next || !check->is_faulty(inquiry, inquiry->scope[index].next, next))
            check->report(inquiry, finding, rl_location_instance(index, slot),
                          &tlas->instances[slot], check->data);
    }
}

void rl_check_instances(RlInquiry *inquiry, RlFinding *finding, const RlInstanceCheck *check) {
    const RlCapture *capture = inquiry->capture;
    for (uint32_t t = 0; t < capture->tlas_count; t++)
        if (inquiry->scope[t].traced)
            check_tlas(inquiry, finding, check, t);
    if (finding->object_count > 0)
        return;
    inquiry->reporting.ceiling = RL_SEVERITY_NOTE;
    inquiry->reporting.caveat = "No ray of this capture traced that TLAS.";
    for (uint32_t t = 0; t < capture->tlas_count; t++) {
        bool built_now = capture->tlases[t]->base.build.in_frame &&
                         rl_capture_is_live(capture, (RlTarget){.index = t});
        if (!inquiry->scope[t].traced && (inquiry->scope[t].in_scope || built_now))
            check_tlas(inquiry, finding, check, t);
    }
}

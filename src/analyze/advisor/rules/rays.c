/* The rule about rays that search further than they need to. */
#include "analyze/advisor/rules/rules.h"
#include "base/text.h"

/* A ray query runs no closest-hit shader, so that flag does not say that its hit goes unread. */
static bool uses_ray_queries(const RlDispatch *dispatch) {
    return dispatch->api && g_regex_match_simple("Draw|Dispatch(?!Rays)", dispatch->api, 0, 0);
}

bool rl_rule_shadow_rays(RlRuleContext *context, RlFinding *finding, GError **error) {
    for (uint32_t d = 0; d < context->capture->dispatch_count; d++) {
        if (uses_ray_queries(&context->capture->dispatches[d]))
            continue;
        const RlDispatch *sample = &context->baseline->sample[d];
        uint32_t slow = 0;
        for (uint32_t number = 0; number < rl_dispatch_blocks(sample); number++) {
            g_autoptr(RlRayBlock) block =
                rl_dispatch_read_block(sample, number, context->job, error);
            if (!block)
                return false;
            for (uint32_t i = 0; i < block->ray_count; i++)
                slow += rl_is_slow_shadow_ray(&block->rays[i].ray);
        }
        if (slow == 0)
            continue;
        g_ptr_array_add(finding->edits, rl_edit_new(RL_EDIT_END_ON_FIRST_HIT, d));
        rl_finding_add(
            finding, context->capture, rl_location_dispatch(d), slow,
            "%s of a sample of its rays skip the closest-hit shader, but do not end on "
            "their first hit.",
            rl_text_percent((double)slow / (double)rl_dispatch_peek_ray_totals(sample)->rays).text);
    }
    return true;
}

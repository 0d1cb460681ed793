#include "analyze/compare/gaps.h"

#include "analyze/compare/markers.h"
#include "base/text.h"

RlGaps rl_gaps_of(const RlDispatch *dispatch, const RlDispatchTotals *totals) {
    const RlRayTotals *ray_totals = rl_dispatch_peek_ray_totals(dispatch);
    uint64_t launches = MAX(rl_dispatch_launches(dispatch), 1);
    return (RlGaps){
        {
            [RL_GAP_UNRECORDED] = ray_totals->rays_known ? 0 : launches,
            [RL_GAP_INCOMPLETE] = ray_totals->rays_known && ray_totals->incomplete ? launches : 0,
            [RL_GAP_UNREADABLE] = totals->lost_launches || ray_totals->damage ? launches : 0,
            [RL_GAP_UNKNOWN_TLAS] = totals->untraced_rays,
            [RL_GAP_UNKNOWN_CONTENTS] = totals->unknown_content_rays,
            [RL_GAP_CUT_SHORT] = totals->cut_short_rays,
        },
        ray_totals->incomplete};
}

void rl_gaps_add(RlGaps *into, const RlGaps *from) {
    for (RlGap gap = 0; gap < RL_GAP_COUNT; gap++)
        into->extents[gap] += from->extents[gap];
    into->reason = into->reason ? into->reason : from->reason;
}

bool rl_gaps_any(const RlGaps *gaps) {
    return !rl_gaps_within(gaps, &(RlGaps){0}, 0);
}

bool rl_gaps_lack_rays(const RlGaps *gaps) {
    return gaps->extents[RL_GAP_UNRECORDED] || gaps->extents[RL_GAP_INCOMPLETE] ||
           gaps->extents[RL_GAP_UNREADABLE];
}

bool rl_gaps_within(const RlGaps *gaps, const RlGaps *others, double percent) {
    for (RlGap gap = 0; gap < RL_GAP_COUNT; gap++)
        if ((double)gaps->extents[gap] > (double)others->extents[gap] * (1 + percent / 100))
            return false;
    if (!gaps->extents[RL_GAP_INCOMPLETE])
        return true;
    g_autofree char *reason = rl_without_numbers(gaps->reason);
    g_autofree char *other = rl_without_numbers(others->reason);
    return g_str_equal(reason, other);
}

char *rl_gaps_text(const RlGaps *gaps) {
    static const char *const clauses[RL_GAP_COUNT] = {
        "its rays were not recorded",
        "it is incomplete",
        "some of its rays could not be read",
        "traced a TLAS that was never built, or that the capture lacks",
        "may pass through structures of unknown contents",
        "went past the limit on loops, which cuts a ray short",
    };
    GString *text = g_string_new(NULL);
    for (RlGap gap = 0; gap < RL_GAP_COUNT; gap++) {
        if (!gaps->extents[gap])
            continue;
        g_string_append(text, text->len ? "; " : "");
        if (gap >= RL_GAP_UNKNOWN_TLAS)
            g_string_append_printf(text, "%s of its rays ", rl_text_count(gaps->extents[gap]).text);
        g_string_append(text, clauses[gap]);
        if (gap <= RL_GAP_INCOMPLETE && gaps->reason) {
            int length = (int)strlen(gaps->reason) - g_str_has_suffix(gaps->reason, ".");
            g_string_append_printf(text, " (%.*s)", length, gaps->reason);
        }
    }
    return g_string_free(text, text->len == 0);
}

/* Rules about the arguments of rays. */
#include "advisor/rules/rules.h"
#include "analysis/launches.h"
#include "analysis/walk.h"
#include "base/text.h"

bool rl_check_shadow_rays(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t d = 0; d < inquiry->capture->dispatch_count; d++) {
        const RlDispatch *sample = &inquiry->study->sample[d];
        uint32_t slow = 0;
        for (uint32_t number = 0; number < rl_dispatch_blocks(sample); number++) {
            g_autoptr(RlRayBlock) block =
                rl_dispatch_read_block(sample, number, inquiry->job, error);
            if (!block)
                return false;
            for (uint32_t i = 0; i < block->ray_count; i++)
                slow += rl_is_slow_shadow_ray(&block->rays[i].ray);
        }
        if (slow == 0)
            continue;
        g_ptr_array_add(finding->edits, rl_edit_new(RL_EDIT_END_ON_FIRST_HIT, d));
        rl_finding_add(finding, inquiry->capture, rl_location_dispatch(d), slow,
                       "%s of a sample of its rays skip the closest-hit shader, but do not end on "
                       "their first hit.",
                       rl_text_percent((double)slow / sample->width).text);
    }
    return true;
}

/* The lowest launch with an invalid ray is in the high half, and the ray's number in the low. */
static bool find_invalid(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                         GError **error) {
    atomic_uint_fast64_t *first = data;
    for (uint32_t i = 0, count; i < block->ray_count; i++) {
        if (!rl_ray_problem(&block->rays[i].ray))
            continue;
        uint32_t launch = block->rays[i].launch;
        uint_fast64_t found =
            (uint64_t)launch << 32 | (i - rl_ray_block_find(block, launch, &count));
        uint_fast64_t known = atomic_load(first);
        while (found < known && !atomic_compare_exchange_weak(first, &known, found))
            continue;
        break;
    }
    return true;
}

static bool is_before_found(uint32_t number, void *data) {
    return (uint64_t)number * RL_BLOCK_LAUNCHES <= atomic_load((atomic_uint_fast64_t *)data) >> 32;
}

static bool add_invalid(RlInquiry *inquiry, RlFinding *finding, uint32_t index, uint64_t invalid,
                        GError **error) {
    const RlDispatch *dispatch = &inquiry->capture->dispatches[index];
    atomic_uint_fast64_t first = UINT64_MAX;
    if (!rl_walk_dispatch(dispatch, &(RlWalk){"", find_invalid, is_before_found, &first},
                          inquiry->job, error))
        return false;
    uint32_t launch = (uint32_t)(first >> 32), ray = (uint32_t)first, count, xyz[3];
    if (launch == RL_NONE) /* The file has changed since it was counted. */
        return true;
    g_autoptr(RlRayBlock) block = rl_dispatch_read_launch(dispatch, launch, inquiry->job, error);
    if (!block)
        return false;
    uint32_t position = rl_ray_block_find(block, launch, &count) + ray;
    const char *problem = ray < count ? rl_ray_problem(&block->rays[position].ray) : NULL;
    rl_dispatch_coordinates(dispatch, launch, xyz);
    g_autofree char *rays = rl_text_counted(invalid, "invalid ray", "invalid rays");
    rl_finding_add(finding, inquiry->capture, rl_location_ray(index, launch, ray), (double)invalid,
                   "%s. The first is at (%u, %u, %u): %s.", rays, xyz[0], xyz[1], xyz[2],
                   problem ? problem : "unknown");
    return true;
}

bool rl_check_invalid_rays(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < rl_analysis_capture(inquiry->analysis)->dispatch_count; i++) {
        RlDispatchTotals totals;
        if (!rl_dispatch_totals(inquiry->analysis, i, RL_COUNTERS_BEST, &totals, inquiry->job,
                                error) ||
            (totals.invalid_rays && !add_invalid(inquiry, finding, i, totals.invalid_rays, error)))
            return false;
    }
    return true;
}

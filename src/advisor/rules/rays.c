/* Rules about the arguments of rays. */
#include "advisor/rules/rules.h"
#include "analysis/walk.h"
#include "base/text.h"

bool rl_rule_shadow_rays(RlInquiry *inquiry, RlFinding *finding, GError **error) {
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
        rl_finding_add(
            finding, inquiry->capture, rl_location_dispatch(d), slow,
            "%s of a sample of its rays skip the closest-hit shader, but do not end on "
            "their first hit.",
            rl_text_percent((double)slow / (double)rl_dispatch_peek_census(sample)->rays).text);
    }
    return true;
}

static bool has_several(uint32_t flags, uint32_t exclusive) {
    return __builtin_popcount(flags & exclusive) > 1;
}

/* Flags that exclude each other are traced one by one, so the kernels do not object to them. */
static const char *problem_of(const RlRay *ray) {
    bool clash = has_several(ray->flags, RL_RAY_OPAQUE | RL_RAY_NO_OPAQUE | RL_RAY_CULL_OPAQUE |
                                             RL_RAY_CULL_NO_OPAQUE) ||
                 has_several(ray->flags, RL_RAY_SKIP_TRIANGLES | RL_RAY_CULL_BACK_FACING |
                                             RL_RAY_CULL_FRONT_FACING) ||
                 has_several(ray->flags, RL_RAY_SKIP_TRIANGLES | RL_RAY_SKIP_BOXES);
    return clash ? "it has flags that exclude each other" : rl_ray_problem(ray);
}

typedef struct {
    uint64_t count;
    uint32_t launch, ray; /* Of the first. */
    const char *problem;
} Invalid;

static void add_invalid(Invalid *into, const Invalid *from) {
    uint64_t count = into->count + from->count;
    if (from->count && (into->count == 0 || from->launch < into->launch))
        *into = *from;
    into->count = count;
}

static bool find_invalid(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                         GError **error) {
    for (uint32_t i = 0, start = 0; i < block->ray_count; i++) {
        const RlRayRecord *record = &block->rays[i];
        start = record->launch == block->rays[start].launch ? start : i;
        const char *problem = problem_of(&record->ray);
        if (problem)
            add_invalid((Invalid *)data + worker,
                        &(Invalid){1, record->launch, i - start, problem});
    }
    return true;
}

bool rl_rule_invalid_rays(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    const RlCapture *capture = rl_analysis_capture(inquiry->analysis);
    unsigned workers = rl_job_threads(inquiry->job);
    for (uint32_t d = 0; d < capture->dispatch_count; d++) {
        g_autofree Invalid *found = g_new0(Invalid, workers);
        if (!rl_walk_dispatch(&capture->dispatches[d], &(RlWalk){"", find_invalid, .data = found},
                              inquiry->job, error))
            return false;
        for (unsigned i = 1; i < workers; i++)
            add_invalid(found, &found[i]);
        if (found->count == 0)
            continue;
        finding->affected += found->count;
        uint32_t xyz[3];
        rl_dispatch_coordinates(&capture->dispatches[d], found->launch, xyz);
        g_autofree char *rays = rl_text_counted(found->count, "invalid ray", "invalid rays");
        rl_finding_add(finding, capture, rl_location_ray(d, found->launch, found->ray),
                       (double)found->count, "%s. The first is at (%u, %u, %u): %s.", rays, xyz[0],
                       xyz[1], xyz[2], found->problem);
    }
    return true;
}

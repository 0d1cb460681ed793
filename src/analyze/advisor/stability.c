#include "analyze/advisor/stability.h"

#include "core/model/objects.h"

enum { FRAMES_IN_FLIGHT = 4 };

uint32_t rl_build_age(const RlStructure *structure) {
    if (structure->lifetime.known)
        return MIN(structure->lifetime.frames_since_build, UINT32_MAX - 1) + 1;
    return structure->build.in_frame ? 1 : structure->build.frames;
}

bool rl_is_rebuilt_every_frame(const RlBuildInfo *build) {
    return build->full_builds > 1 &&
           (uint64_t)build->full_builds * FRAMES_IN_FLIGHT >= build->frames;
}

bool rl_changes_every_frame(const RlBuildInfo *build) {
    uint64_t changes = (uint64_t)build->full_builds + build->updates;
    return changes * FRAMES_IN_FLIGHT >= build->frames && build->frames > 0;
}

RlStability rl_blas_stability(const RlCapture *capture, uint32_t blas, uint32_t oldest) {
    const RlStructure *structure = &capture->blases[blas]->base;
    const RlBuildInfo *build = &structure->build;
    RlTarget target = {true, blas};
    if (build->is_update || build->updates > 0 || build->full_builds > 1 ||
        rl_capture_object(capture, target)->versions > 1 || !rl_capture_is_live(capture, target))
        return RL_CHANGING;
    uint32_t age = rl_build_age(structure);
    if (age >= RL_LONG_LIFE_FRAMES)
        return RL_STATIC;
    /* Characters that stand in their bind pose look like duplicates until they move. */
    if (build->flags & (RL_BUILD_ALLOW_UPDATE | RL_BUILD_FAST_BUILD))
        return RL_CHANGING;
    /* A program compacts only what it means to keep. */
    if (build->compacted || age == 0)
        return RL_STATIC;
    return age >= MIN(oldest, FRAMES_IN_FLIGHT + 1) ? RL_UNPROVEN : RL_CHANGING;
}

#include "analysis/describe-object.h"

#include "base/text.h"
#include "model/objects.h"

static const char *end_name(RlBuildEnd end) {
    static const char *const names[] = {
        [RL_END_NONE] = "live",
        [RL_END_REPLACED] = "replaced",
        [RL_END_OVERWRITTEN] = "overwritten",
        [RL_END_DESTROYED] = "destroyed",
        [RL_END_BUFFER_DESTROYED] = "buffer destroyed",
        [RL_END_MEMORY_FREED] = "memory freed",
    };
    return names[end];
}

const char *rl_object_state_name(const RlCapture *capture, RlTarget target) {
    const RlObjectBuild *build = rl_capture_object(capture, target);
    switch (build->state) {
    case RL_OBJECT_LIVE:
        return "live";
    case RL_OBJECT_OFF_PEAK:
        return "live, not at the peak";
    case RL_OBJECT_OTHER_VERSION:
        return target.index < build->current ? "earlier version" : "later version";
    case RL_OBJECT_DEAD:
        return end_name(build->end);
    default:
        return "built after the rays";
    }
}

const char *rl_structure_remark(const RlCapture *capture, const RlTlasUsage *usage,
                                RlTarget target) {
    bool ranked = usage && usage->complete && !target.is_blas && capture->tlas_count > 1;
    if (ranked && target.index == usage->main)
        return "main";
    if (ranked && rl_capture_is_live(capture, target) && rl_tlas_is_untraced(usage, target.index))
        return usage->exhaustive ? "not traced" : "not traced by a recorded ray";
    return rl_capture_is_counted(capture, target) ? NULL : rl_object_state_name(capture, target);
}

static void add_frames_ago(RlProperties *out, const char *label, uint32_t frames) {
    g_autofree char *counted = rl_text_counted(frames, "frame ago", "frames ago");
    rl_properties_add(out, label, frames ? counted : "in this frame");
}

static void describe_lifetime(RlProperties *out, const RlLifetime *lifetime) {
    add_frames_ago(out, "Built", lifetime->frames_since_build);
    if (lifetime->use_known && lifetime->was_in_tlas)
        add_frames_ago(out, "Last in a TLAS", lifetime->frames_unused);
    else if (lifetime->use_known)
        rl_properties_add(out, "Last in a TLAS", "never");
    if (lifetime->compacted_from)
        rl_properties_add(out, "Source of a compacted copy", "yes");
    if (lifetime->end > RL_END_REPLACED) {
        add_frames_ago(out, "Ended", lifetime->frames_since_end);
        rl_properties_add(out, "Cause", end_name(lifetime->end));
    }
}

void rl_describe_object(RlProperties *properties, const RlCapture *capture, RlTarget target) {
    const RlObjectBuild *build = rl_capture_object(capture, target);
    const RlLifetime *lifetime = &rl_capture_structure(capture, target)->lifetime;
    rl_properties_add(properties, "State", rl_object_state_name(capture, target))->tooltip =
        "The Summary counts the objects that are live while rays are traced, each once.";
    if (build->current != target.index)
        rl_properties_add_structure(properties, "Same object as", capture,
                                    (RlTarget){target.is_blas, build->current});
    if (build->versions > 1)
        rl_properties_add_count(properties, "Versions in the capture", build->versions);
    if (lifetime->known)
        describe_lifetime(properties, lifetime);
}

#include "capture/layer/save/lifetime.h"

#include "capture/layer/queue/blas-use.h"
#include "capture/layer/unrecorded.h"

void rl_lifetimes_prepare(const RlSnapshot *snapshot) {
    uint64_t frame = snapshot->recording->frame;
    rl_blas_use_settle(snapshot->last_sequence);
    RL_EACH (saved, &snapshot->builds) {
        bool may_be_top = saved->is_top || (!saved->was_dead && !saved->build->level);
        if (may_be_top && saved->wanted && !rl_blas_use_read(saved->build, frame))
            rl_blas_use_add_unseen(saved->build, frame);
    }
}

/* Work that waited for a semaphore can fall into a later frame than its capture's. */
static uint32_t frames_since(const RlSnapshot *snapshot, uint64_t frame) {
    uint64_t now = snapshot->recording->frame;
    return now > frame ? (uint32_t)RL_MIN(now - frame, UINT32_MAX) : 0;
}

static void describe_use(const RlSnapshot *snapshot, const RlSavedBuild *saved,
                         RlLifetime *lifetime) {
    const RlBuild *build = saved->build;
    RlAddressUse use = saved->address ? rl_blas_use_of(build->structure) : (RlAddressUse){0};
    RlAddressUse unseen = rl_blas_use_unseen();
    /* An older TLAS had the address of whatever was there before. */
    bool was_in_tlas = saved->in_tlas || use.built > build->first.sequence;
    uint32_t frames =
        saved->in_tlas ? 0 : frames_since(snapshot, was_in_tlas ? use.frame : build->first.frame);
    bool may_be_in_unseen = unseen.built > build->first.sequence &&
                            (!was_in_tlas || frames_since(snapshot, unseen.frame) < frames);
    /* A capture that was held back until the program's end finds later uses in place of its own. */
    bool is_hidden = use.built > snapshot->last_sequence || rl_was_used(RL_USE_PARTITIONS);
    if (!saved->in_tlas && (may_be_in_unseen || is_hidden))
        return;
    lifetime->use_known = true;
    lifetime->was_in_tlas = was_in_tlas;
    lifetime->frames_unused = frames;
}

RlLifetime rl_describe_lifetime(const RlSnapshot *snapshot, const RlSavedBuild *saved) {
    RlEnding ending = saved->ending;
    RlLifetime lifetime = {.known = true,
                           .end = ending.end,
                           .end_sequence = ending.ended,
                           .frames_since_end =
                               ending.end ? frames_since(snapshot, ending.frame) : 0,
                           .frames_since_build = frames_since(snapshot, saved->build->frame),
                           .compacted_from = ending.compacted};
    if (!saved->is_top)
        describe_use(snapshot, saved, &lifetime);
    return lifetime;
}

#include "capture/layer/queue/dead-blases.h"

#include "capture/layer/queue/blas-use.h"
#include "capture/layer/queue/history.h"
#include "capture/layer/queue/recording.h"
#include "capture/layer/queue/trigger.h"

enum { NEWEST_KEPT = 8192 };

static RlBuilds dead;
static size_t kept_blases, kept_addresses; /* By the last pruning. */

void rl_dead_blases_add(const RlBuild *build) {
    RlBuild *copy = rl_array_reserve(&dead, dead.count + 1) ? rl_new(RlBuild) : NULL;
    if (!copy)
        return;
    *copy = (RlBuild){.structure = rl_ref(build->structure),
                      .level = build->level,
                      .info = build->info,
                      .frame = build->frame,
                      .first = build->first,
                      .ending = build->ending};
    copy->info.compacted_size = rl_build_compacted_size(build);
    dead.items[dead.count++] = copy;
}

const RlBuilds *rl_dead_blases(void) {
    return &dead;
}

static int compare_places(const RlBuild *a, const RlBuild *b) {
    const RlStructureObject *first = a->structure, *second = b->structure;
    return first->device_id != second->device_id ? RL_ORDER(first->device_id, second->device_id)
                                                 : RL_ORDER(first->address, second->address);
}

static int newest_first(const void *a, const void *b) {
    return RL_ORDER((*(RlBuild *const *)b)->ending.number, (*(RlBuild *const *)a)->ending.number);
}

static int by_place_and_age(const void *a, const void *b) {
    int order = compare_places(*(RlBuild *const *)a, *(RlBuild *const *)b);
    return order ? order : newest_first(b, a);
}

static bool lived_at_build_of_any(const RlBuild *blas, const RlBuilds *tlases) {
    RL_EACH (tlas, tlases)
        if (blas->first.sequence < (*tlas)->info.sequence &&
            (*tlas)->info.sequence < blas->ending.ended)
            return true;
    return false;
}

/* A TLAS that is built from now on can only mean the last BLAS at an address. */
static void drop_hidden(RlBuilds *blases, const RlBuilds *tlases) {
    rl_array_sort(blases, by_place_and_age);
    size_t kept = 0;
    for (size_t i = 0; i < blases->count; i++) {
        RlBuild *blas = blases->items[i];
        if (i + 1 == blases->count || compare_places(blas, blases->items[i + 1]) ||
            (rl_blas_use_is_recent(blas->structure) && lived_at_build_of_any(blas, tlases)))
            blases->items[kept++] = blas;
        else
            rl_build_unref(blas);
    }
    blases->count = kept;
}

static void drop_old(RlBuilds *blases) {
    rl_array_sort(blases, newest_first);
    size_t kept = 0;
    RL_EACH (blas, blases) {
        if (kept < NEWEST_KEPT || rl_blas_use_is_recent((*blas)->structure))
            blases->items[kept++] = *blas;
        else
            rl_build_unref(*blas);
    }
    blases->count = kept;
}

/* Under the layer's lock. Lists the live builds, and takes the dead ones, if they are due. */
static bool start_pruning(RlBuilds *blases, RlBuilds *live, RlBuilds *tlases) {
    const RlBuilds *all = rl_history_live();
    bool has_grown = dead.count > 2 * kept_blases + NEWEST_KEPT ||
                     rl_blas_use_count() > 2 * kept_addresses + NEWEST_KEPT;
    if (!has_grown || rl_recordings_first_due_end() != UINT64_MAX ||
        !rl_array_reserve(live, all->count) || !rl_array_reserve(tlases, all->count))
        return false;
    RL_EACH (build, all) {
        RlBuilds *list = (*build)->level == RL_LEVEL_TOP ? tlases : live;
        if (list == tlases || (*build)->structure->address)
            list->items[list->count++] = rl_ref(*build);
    }
    *blases = dead;
    dead = (RlBuilds){0};
    return true;
}

void rl_dead_blases_prune(void) {
    RlBuilds blases = {0}, live = {0}, tlases = {0};
    rl_layer_lock();
    bool due = start_pruning(&blases, &live, &tlases);
    uint64_t frame = rl_trigger_frame();
    rl_layer_unlock();
    if (due) {
        /* One that has not come from the GPU yet is read when it ends. */
        RL_EACH (tlas, &tlases)
            rl_blas_use_read(*tlas, RL_MAX((*tlas)->frame, frame - 1));
        drop_hidden(&blases, &tlases);
        drop_old(&blases);
        rl_blas_use_keep_only(&live, &blases);
        kept_blases = blases.count;
        kept_addresses = rl_blas_use_count();
        rl_layer_lock();
        RL_EACH (blas, &blases)
            if (rl_array_add(&dead, *blas))
                *blas = NULL;
        rl_layer_unlock();
    }
    rl_builds_clear(&blases);
    rl_builds_clear(&live);
    rl_builds_clear(&tlases);
}

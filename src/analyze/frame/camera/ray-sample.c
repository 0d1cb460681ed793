#include "analyze/frame/camera/ray-sample.h"

#include "base/random.h"
#include "core/trace/trace.h"

enum { BLOCKS = 16, LAUNCHES = 2048, RAYS_OF_A_LAUNCH = 4 };

typedef struct {
    const RlDispatch *dispatch;
    uint32_t first, count; /* The launches of the slice. */
    uint32_t quota;        /* Launches to take from each block. */
} Slice;

/* A camera's ray starts in the ray generation shader, and asks for the closest hit. */
static bool may_be_primary(const RlRayRecord *record) {
    return !(record->has & RL_HAS_PARENT) && !(record->ray.flags & RL_RAY_TERMINATE_ON_FIRST_HIT) &&
           !rl_ray_problem(&record->ray);
}

static bool starts_launch(const RlRayBlock *block, uint32_t ray) {
    return ray == 0 || block->rays[ray].launch != block->rays[ray - 1].launch;
}

/* Launches are chosen by a hash, since a stride could fall in step with the width. */
static bool sample_block(const Slice *slice, const RlRayBlock *block, RlVector *samples,
                         GError **error) {
    const RlDispatch *dispatch = slice->dispatch;
    uint32_t launches = 0, order = 0;
    for (uint32_t i = 0; i < block->ray_count; i++)
        launches += starts_launch(block, i) && block->rays[i].launch - slice->first < slice->count;
    for (uint32_t i = 0; launches && i < block->ray_count; i++) {
        const RlRayRecord *record = &block->rays[i];
        uint32_t launch = record->launch - slice->first, row = launch / dispatch->width;
        order = starts_launch(block, i) ? 0 : order + 1;
        if (launch >= slice->count || order >= RAYS_OF_A_LAUNCH ||
            rl_mix64(launch + 1) % launches >= slice->quota || !may_be_primary(record))
            continue;
        RlSampledRay sample = {record->ray, record->tlas, order,
                               (float)((launch % dispatch->width + 0.5) * 2 / dispatch->width - 1),
                               (float)((row + 0.5) * 2 / dispatch->height - 1)};
        if (!rl_vector_append(samples, &sample, 1, error))
            return false;
    }
    return true;
}

/* Samples the first block with rays from `from` up to, but not including, `to`. */
static bool sample_band(const Slice *slice, uint32_t from, uint32_t to, RlVector *samples,
                        RlJob *job, GError **error) {
    for (uint32_t i = from; i < to && (i = rl_dispatch_next_block(slice->dispatch, i)) < to; i++) {
        g_autoptr(RlRayBlock) block = rl_dispatch_read_block(slice->dispatch, i, job, NULL);
        if (!rl_job_check(job, error))
            return false;
        if (block && block->ray_count)
            return sample_block(slice, block, samples, error);
    }
    return true;
}

bool rl_dispatch_sample_rays(const RlDispatch *dispatch, uint32_t z, RlVector *samples, RlJob *job,
                             GError **error) {
    if (rl_dispatch_launches(dispatch) == 0)
        return true;
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, job, error);
    if (!ray_totals || ray_totals->rays == 0)
        return ray_totals != NULL;
    uint32_t count = dispatch->width * dispatch->height, first = z * count;
    uint32_t start = first / RL_BLOCK_LAUNCHES, last = (first + count - 1) / RL_BLOCK_LAUNCHES;
    uint32_t bands = MIN(last - start + 1, BLOCKS);
    Slice slice = {dispatch, first, count, LAUNCHES / bands};
    /* The last band is the last block alone, so that both ends of the picture are seen. */
    for (uint32_t band = 1, from = start; band <= bands; band++) {
        uint32_t to = band == bands ? last + 1 : start + (last - start) * band / (bands - 1);
        if (!sample_band(&slice, from, to, samples, job, error))
            return false;
        from = to;
    }
    return true;
}

#include "analyze/frame/walk.h"

typedef struct {
    const RlDispatch *dispatch;
    const RlWalk *walk;
    RlJob *job;
    const uint32_t *numbers; /* Of the blocks that may have rays. */
    atomic_uint_fast64_t lost_launches;
} Walker;

static bool walk_block(size_t index, unsigned worker, void *data, GError **error) {
    Walker *walker = data;
    const RlWalk *walk = walker->walk;
    uint32_t number = walker->numbers[index];
    rl_job_advance(walker->job, 1);
    if (walk->wanted && !walk->wanted(number, walk->data))
        return true;

    g_autoptr(GError) failure = NULL;
    g_autoptr(RlRayBlock) block =
        rl_dispatch_read_block(walker->dispatch, number, walker->job, &failure);
    if (block)
        return walk->visit(block, number, worker, walk->data, error);
    if (failure->code == RL_ERROR_CANCELLED || failure->code == RL_ERROR_MEMORY) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    uint32_t left = rl_dispatch_launches(walker->dispatch) - number * RL_BLOCK_LAUNCHES;
    atomic_fetch_add(&walker->lost_launches, MIN(left, RL_BLOCK_LAUNCHES));
    return true;
}

bool rl_walk_dispatch(const RlDispatch *dispatch, RlWalk *walk, RlJob *job, GError **error) {
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, job, error);
    if (!ray_totals)
        return false;
    uint32_t blocks = ray_totals->rays ? rl_dispatch_blocks(dispatch) : 0;
    g_autofree uint32_t *numbers = g_new(uint32_t, blocks);
    uint32_t count = 0;
    for (uint32_t i = 0; (i = rl_dispatch_next_block(dispatch, i)) < blocks; i++)
        numbers[count++] = i;
    Walker walker = {.dispatch = dispatch, .walk = walk, .job = job, .numbers = numbers};
    rl_job_begin(job, walk->stage, count);
    bool done = rl_parallel_for(job, count, walk_block, &walker, error);
    walk->lost_launches = atomic_load(&walker.lost_launches);
    return done;
}

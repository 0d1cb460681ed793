#include "analyze/advisor/sample.h"

#include "analyze/frame/walk.h"
#include "base/lock.h"
#include "base/random.h"

enum {
    SAMPLE_RAYS = 1 << 16,
    SAMPLE_RUN = 8, /* Neighbouring launches are taken together, since they trace faster. */
    SAMPLE_BLOCKS = 1024,
};

typedef struct {
    uint32_t dispatch;
    double block_chance, run_chance;
    pthread_mutex_t lock;
    GPtrArray *pieces; /* An RlRaySource of one block, for each block that has drawn rays. */
} Sampling;

static bool is_drawn(uint64_t key, double chance) {
    return (double)(rl_mix64(key + 1) >> 11) * 0x1p-53 < chance;
}

static bool block_is_drawn(uint32_t number, void *data) {
    const Sampling *sampling = data;
    return is_drawn(~((uint64_t)sampling->dispatch << 32 | number), sampling->block_chance);
}

static bool sample_block(const RlRayBlock *block, uint32_t number, unsigned worker, void *data,
                         GError **error) {
    Sampling *sampling = data;
    g_autofree RlRayRecord *drawn = rl_try_new(RlRayRecord, block->ray_count, "a sample", error);
    if (!drawn)
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->ray_count; i++) {
        RlRayRecord ray = block->rays[i];
        uint64_t run = (uint64_t)sampling->dispatch << 32 | ray.launch / SAMPLE_RUN;
        if (!is_drawn(run, sampling->run_chance))
            continue;
        ray.launch %= RL_BLOCK_LAUNCHES;
        ray.has &= RL_HAS_NULL_TLAS | RL_HAS_SHADER_CALLS;
        drawn[kept++] = ray;
    }
    if (kept == 0)
        return true;
    RlRaySource *piece = rl_ray_source_new_from_rays(drawn, kept, NULL, error);
    if (!piece)
        return false;
    RL_LOCKED(&sampling->lock);
    g_ptr_array_add(sampling->pieces, piece); /* Only sums are taken, so any order will do. */
    return true;
}

static RlDispatch dispatch_of(RlRaySource *source, uint32_t blocks) {
    return (RlDispatch){.width = RL_BLOCK_LAUNCHES, .height = blocks, .depth = 1, .source = source};
}

static RlRayBlock *read_piece(void *data, uint32_t number, GError **error) {
    const GPtrArray *pieces = data;
    RlDispatch piece = dispatch_of(pieces->pdata[number], 1);
    g_autoptr(RlRayBlock) drawn = rl_dispatch_read_block(&piece, 0, NULL, error);
    RlBlockBuilder *block = drawn ? rl_ray_block_copy(drawn, error) : NULL;
    for (uint32_t i = 0; block && i < block->ray_count; i++)
        block->rays[i].launch += number * RL_BLOCK_LAUNCHES;
    return rl_block_builder_end(block);
}

static void free_pieces(void *pieces) {
    g_ptr_array_unref(pieces);
}

static bool sample_dispatch(const RlDispatch *dispatch, Sampling *sampling, RlDispatch *sample,
                            RlJob *job, GError **error) {
    static const RlRaySourceClass class = {.read_block = read_piece, .free = free_pieces};
    g_autoptr(GPtrArray) pieces = sampling->pieces =
        g_ptr_array_new_with_free_func((GDestroyNotify)rl_ray_source_unref);
    RlWalk walk = {"Sampling rays", sample_block, block_is_drawn, sampling};
    if (!rl_walk_dispatch(dispatch, &walk, job, error))
        return false;
    RlRayTotals ray_totals = {.rays_known = true};
    for (guint i = 0; i < pieces->len; i++) {
        RlDispatch piece = dispatch_of(pieces->pdata[i], 1);
        ray_totals.rays += rl_dispatch_peek_ray_totals(&piece)->rays;
    }
    *sample =
        dispatch_of(rl_ray_source_new(&class, g_ptr_array_ref(pieces), &ray_totals), pieces->len);
    return true;
}

RlDispatch *rl_sample_new(const RlCapture *capture, uint64_t rays, RlJob *job, GError **error) {
    double blocks = 1;
    for (uint32_t i = 0; i < capture->dispatch_count; i++)
        blocks += rl_dispatch_blocks(&capture->dispatches[i]);
    double chance = SAMPLE_RAYS / MAX((double)rays, SAMPLE_RAYS);
    Sampling sampling = {.block_chance = CLAMP(SAMPLE_BLOCKS / blocks, chance, 1),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    sampling.run_chance = chance / sampling.block_chance;
    RlDispatch *sample = rl_try_new(RlDispatch, capture->dispatch_count, "a sample", error);
    for (uint32_t i = 0; sample && i < capture->dispatch_count; i++) {
        sampling.dispatch = i;
        if (!sample_dispatch(&capture->dispatches[i], &sampling, &sample[i], job, error))
            rl_sample_free(g_steal_pointer(&sample), i);
    }
    return sample;
}

void rl_sample_free(RlDispatch *sample, uint32_t dispatch_count) {
    for (uint32_t i = 0; sample && i < dispatch_count; i++)
        rl_dispatch_clear(&sample[i]);
    g_free(sample);
}

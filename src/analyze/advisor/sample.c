#include "analyze/advisor/sample.h"

#include "analyze/frame/pass.h"
#include "base/lock.h"

enum { SAMPLE_RAYS = 1 << 16, SAMPLE_BLOCKS = 1024 };

typedef struct {
    RlRayDraw draw;
    pthread_mutex_t lock;
    GPtrArray *pieces; /* An RlRaySource of one block, for each block that has drawn rays. */
} Sampling;

static bool keep_drawn(const RlVisit *visit, void *data, GError **error) {
    Sampling *sampling = data;
    if (visit->block->ray_count == 0)
        return true;
    g_autoptr(RlBlockBuilder) drawn = rl_ray_block_copy(visit->block, error);
    if (!drawn)
        return false;
    for (uint32_t i = 0; i < drawn->ray_count; i++) {
        drawn->rays[i].launch %= RL_BLOCK_LAUNCHES;
        drawn->rays[i].has &= RL_HAS_NULL_TLAS | RL_HAS_SHADER_CALLS;
    }
    RlRaySource *piece = rl_ray_source_new_from_rays(drawn->rays, drawn->ray_count, NULL, error);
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

static bool sample_dispatch(const RlDispatch *dispatch, Sampling *sampling, RlDispatch *sample,
                            RlJob *job, GError **error) {
    static const RlRaySourceClass class = {.read_block = read_piece,
                                           .free = (GDestroyNotify)g_ptr_array_unref};
    g_autoptr(GPtrArray) pieces = sampling->pieces =
        g_ptr_array_new_with_free_func((GDestroyNotify)rl_ray_source_unref);
    RlPass pass = {dispatch, NULL, {{keep_drawn, sampling}}, {.draw = &sampling->draw}};
    if (!rl_pass_run(&pass, "Sampling rays", job, error))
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
    Sampling sampling = {.draw.block_chance = CLAMP(SAMPLE_BLOCKS / blocks, chance, 1),
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    sampling.draw.run_chance = chance / sampling.draw.block_chance;
    RlDispatch *sample = rl_try_new(RlDispatch, capture->dispatch_count, "a sample", error);
    for (uint32_t i = 0; sample && i < capture->dispatch_count; i++) {
        sampling.draw.seed = i;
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

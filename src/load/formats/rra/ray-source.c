#include "load/formats/rra/ray-source.h"

#include "base/text.h"
#include "load/formats/damage.h"

enum { RESIDENT_BYTES = 192 << 20, BATCH_BYTES = 32 << 20, MAX_STRAY_IDS = 1 << 25 };

static bool list_tlases(const RlRraHeaders *headers, RlNumberMap *addresses, GError **error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < headers->tlas_count; i++)
        ok = rl_rra_addresses_add(addresses, rl_rra_header_address(&headers->tlases[i]), i, error);
    /* Failing that, the application's own address, which is what RADV's rays have. */
    for (uint32_t i = 0; ok && i < headers->tlas_count; i++) {
        const RlRraHeader *tlas = &headers->tlases[i];
        uint64_t address =
            tlas->from_radv ? rl_rra_header_address(tlas) - RL_RRA_HEADER_SIZE : tlas->base_address;
        ok = rl_rra_addresses_add(addresses, address, i, error);
    }
    for (uint32_t i = 0; ok && i < headers->tlas_count; i++)
        if (headers->tlases[i].from_old_radv)
            ok = rl_rra_addresses_add(addresses, headers->tlases[i].base_address, i, error);
    return ok;
}

RlRraHistory *rl_rra_history_new(RlContainer *container, const RlRraHeaders *headers,
                                 GError **error) {
    g_autoptr(RlRraHistory) history = g_new0(RlRraHistory, 1);
    history->container = rl_container_ref(container);
    history->spill = rl_rra_spill_new(RESIDENT_BYTES);
    history->from_radv = headers->from_radv;
    return list_tlases(headers, &history->tlas_addresses, error) ? g_steal_pointer(&history) : NULL;
}

void rl_rra_history_unref(RlRraHistory *history) {
    if (!history || !rl_ref_release(&history->references))
        return;
    rl_container_unref(history->container);
    rl_number_map_clear(&history->tlas_addresses);
    rl_rra_spill_free(history->spill);
    g_free(history);
}

typedef struct {
    RlRraRays rays;
    RlRraRegroup *regroup;
} Source;

/* Sends each token to the block of the launch that its id last began a ray in. */
typedef struct {
    const RlRraRays *rays;
    RlRraRegroup *regroup;
    uint32_t launches;
    uint8_t *at_home;   /* A bit for each id whose launch is the id itself, as is usual. */
    RlNumberMap strays; /* The launch of any other. */
    uint64_t ray_count, old_ends, orphans;
    uint64_t calls[RL_SHADER_TYPE_COUNT];
} Router;

static bool begin_ray(Router *router, const RlRraToken *token, GError **error) {
    uint32_t id = token->id, launch = rl_rra_rays_launch(router->rays, token);
    if (launch == RL_NONE)
        return rl_fail(error, RL_ERROR_FORMAT, "a ray starts at (%u, %u, %u), outside the dispatch",
                       rl_rra_token_word(token, 1), rl_rra_token_word(token, 2),
                       rl_rra_token_word(token, 3));
    if (launch == id) {
        router->at_home[id / 8] |= (uint8_t)(1U << id % 8);
        return true;
    }
    if (id < router->launches)
        router->at_home[id / 8] &= (uint8_t) ~(1U << id % 8);
    if (!rl_number_map_set(&router->strays, id, launch, error))
        return false;
    return router->strays.count <= MAX_STRAY_IDS ||
           rl_fail(error, RL_ERROR_LIMIT, "more than %s ray ids are not launch indices",
                   rl_text_count(MAX_STRAY_IDS).text);
}

/* RL_NONE before the id's first Begin. */
static uint32_t launch_of(const Router *router, uint32_t id) {
    if (id < router->launches && router->at_home[id / 8] >> id % 8 & 1)
        return id;
    return rl_number_map_get(&router->strays, id);
}

/* The total that a token adds to; NULL for one that the model has no use for. */
static uint64_t *total_of(Router *router, const RlRraToken *token) {
    switch (token->type) {
    case RL_RRA_TOKEN_BEGIN:
    case RL_RRA_TOKEN_BEGIN_2:
        return &router->ray_count;
    case RL_RRA_TOKEN_END:
        return &router->old_ends;
    case RL_RRA_TOKEN_END_2:
        return &router->calls[rl_rra_token_is_miss(token) ? RL_SHADER_MISS : RL_SHADER_CLOSEST_HIT];
    case RL_RRA_TOKEN_ANY_HIT:
        return &router->calls[RL_SHADER_ANY_HIT];
    case RL_RRA_TOKEN_INTERSECTION:
        return &router->calls[RL_SHADER_INTERSECTION];
    default:
        return NULL;
    }
}

static bool route(const RlRraToken *token, void *data, GError **error) {
    Router *router = data;
    if (token->id >= MAX(router->launches, 1) && !router->rays->size_is_derived)
        return rl_fail(error, RL_ERROR_FORMAT,
                       "a token has the ray id %u, and there are %s launches", token->id,
                       rl_text_count(router->launches).text);
    uint64_t *total = total_of(router, token);
    if (!total)
        return true;
    if (rl_rra_token_is_begin(token) && !begin_ray(router, token, error))
        return false;
    uint32_t launch = launch_of(router, token->id);
    if (launch == RL_NONE)
        total = &router->orphans;
    else if (!rl_rra_regroup_add(router->regroup, launch / RL_BLOCK_LAUNCHES, token->bytes,
                                 token->size, error))
        return false;
    ++*total;
    return true;
}

static void count_totals(const Router *router, RlRayTotals *ray_totals) {
    const RlRraRays *rays = router->rays;
    uint64_t ends = router->calls[RL_SHADER_MISS] + router->calls[RL_SHADER_CLOSEST_HIT];
    ray_totals->rays_known = true;
    ray_totals->rays = router->ray_count;
    ray_totals->has_counters = ends > 0 || router->ray_count == 0;
    memcpy(ray_totals->invocations.calls, router->calls, sizeof router->calls);
    ray_totals->invocations.calls[RL_SHADER_RAYGEN] = router->launches;
    ray_totals->invocations.known =
        1U << RL_SHADER_RAYGEN | 1U << RL_SHADER_ANY_HIT | 1U << RL_SHADER_INTERSECTION;
    if (ray_totals->has_counters)
        ray_totals->invocations.known |= 1U << RL_SHADER_CLOSEST_HIT | 1U << RL_SHADER_MISS;
    if (rays->lost_bytes)
        ray_totals->incomplete =
            g_strdup_printf("the driver's buffer was full, and %s bytes of ray history were lost",
                            rl_text_count(rays->lost_bytes).text);
    if (rays->has_original) {
        ray_totals->rays_known = rays->original.rays_known;
        ray_totals->has_counters = rays->original.has_counters;
        ray_totals->invocations = rays->original.invocations;
        if (!ray_totals->incomplete)
            ray_totals->incomplete = g_strdup(rays->original.incomplete);
        ray_totals->damage = g_strdup(rays->original.damage);
    }
}

static void describe_damage(const Router *router, uint64_t good, const char *cause,
                            RlRayTotals *ray_totals) {
    const RlRraRays *rays = router->rays;
    uint64_t total = MAX(rays->tokens->data_size, rays->declared_bytes);
    if (!cause && good < total)
        cause = "its tokens are cut off";
    if (!cause && router->orphans == 0)
        return;
    g_free(ray_totals->damage);
    g_autofree char *kept = rl_text_counted(router->ray_count, "ray", "rays");
    g_autofree char *orphans = rl_text_counted(router->orphans, "token", "tokens");
    ray_totals->damage =
        cause
            ? g_strdup_printf("Dispatch %u is damaged after %s, which loses the last %s of its %s "
                              "bytes of ray history: %s",
                              rays->index, kept, rl_text_count(total - MIN(good, total)).text,
                              rl_text_count(total).text, cause)
            : g_strdup_printf("Dispatch %u is damaged, which loses %s whose ray never began",
                              rays->index, orphans);
    if (!ray_totals->incomplete)
        ray_totals->incomplete = g_strdup("part of the ray history could not be read");
}

static bool prepare(void *data, RlRayTotals *ray_totals, RlJob *job, GError **error) {
    Source *source = data;
    const RlRraRays *rays = &source->rays;
    uint32_t launches = rays->size[0] * rays->size[1] * rays->size[2];
    g_autoptr(RlRraRegroup) regroup = rl_rra_regroup_new(
        rays->history->spill, launches / RL_BLOCK_LAUNCHES + 1, BATCH_BYTES, job);
    size_t bits = rays->tokens->data_size ? launches : 0;
    g_autofree uint8_t *at_home = rl_try_new(uint8_t, bits / 8 + 1, "ray history", error);
    if (!at_home)
        return false;
    Router router = {.rays = rays, .regroup = regroup, .launches = launches, .at_home = at_home};

    rl_job_begin(job, "Decoding ray history", rays->tokens->data_size);
    g_autoptr(GError) damage = NULL;
    uint64_t good;
    rl_rra_tokens_scan(rays->history->container, rays->tokens, route, &router, &good, job, &damage);
    rl_number_map_clear(&router.strays);
    if (!rl_can_go_on_after(&damage, error) || !rl_rra_regroup_finish(regroup, error))
        return false;
    source->regroup = g_steal_pointer(&regroup);
    count_totals(&router, ray_totals);
    describe_damage(&router, good, damage ? damage->message : NULL, ray_totals);
    return true;
}

static RlRayBlock *read_block(void *data, uint32_t block, GError **error) {
    const Source *source = data;
    size_t size;
    g_autofree uint8_t *tokens = rl_rra_regroup_read(source->regroup, block, &size, error);
    return tokens ? rl_rra_rays_assemble(&source->rays, block, tokens, size, error) : NULL;
}

static uint32_t next_block(void *data, uint32_t block) {
    return rl_rra_regroup_next_block(((const Source *)data)->regroup, block);
}

static void free_source(void *data) {
    Source *source = data;
    rl_rra_regroup_free(source->regroup);
    rl_rra_history_unref(source->rays.history);
    g_free(source->rays.original.incomplete);
    g_free(source->rays.original.damage);
    g_free(source);
}

RlRaySource *rl_rra_ray_source_new(const RlRraRays *rays) {
    static const RlRaySourceClass class = {prepare, read_block, free_source, next_block};
    Source *source = g_new0(Source, 1);
    source->rays = *rays;
    rl_ref_acquire(&rays->history->references);
    return rl_ray_source_new(&class, source, NULL);
}

#include "analyze/frame/pass.h"

#include "analyze/frame/kept-replay.h"
#include "analyze/frame/kinds.h"
#include "analyze/frame/object-work.h"
#include "base/random.h"

enum { TILE_ROWS = 4, LARGEST_BAND = 4 };

static bool is_drawn(uint64_t key, double chance) {
    return (double)(rl_mix64(key + 1) >> 11) * 0x1p-53 < chance;
}

static bool draws_launch(const RlRayDraw *draw, uint32_t launch) {
    uint64_t seed = (uint64_t)draw->seed << 32;
    uint32_t wave = rl_wave_of(&draw->grid, launch);
    return is_drawn(seed | wave, draw->wave_chance) &&
           is_drawn(~(seed | wave / draw->grid.across), draw->strip_chance);
}

static bool takes_launch(const RlRayFilter *filter, uint32_t launch) {
    return launch >= filter->first_launch && (!filter->end_launch || launch < filter->end_launch) &&
           rl_region_contains(filter->region, launch) &&
           (!filter->draw || draws_launch(filter->draw, launch));
}

/* Spares reading a block. */
static bool may_take_block(const RlRayFilter *filter, uint32_t number) {
    for (uint32_t i = 0; i < RL_BLOCK_LAUNCHES; i++)
        if (takes_launch(filter, number * RL_BLOCK_LAUNCHES + i))
            return true;
    return false;
}

/* A block on its way to the visitors. The arrays are NULL, or have an item for each ray. */
typedef struct {
    RlRayBlock *block, *original;
    RlTraceResult *results, *unedited;
    RlRayPlace *places;
} Rays;

static void rays_clear(Rays *rays) {
    rl_ray_block_unref(rays->block);
    rl_ray_block_unref(rays->original);
    g_free(rays->results);
    g_free(rays->unedited);
    g_free(rays->places);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rays, rays_clear)

typedef bool TakesFunc(const RlRayFilter *filter, const Rays *rays, uint32_t i);

/* The place comes first, which spares fetching the rays of other kinds. */
static bool is_selected(const RlRayFilter *filter, const Rays *rays, uint32_t i) {
    const RlRayRecord *ray = &rays->block->rays[i];
    return (!rays->places || rl_selection_takes(&filter->selection, ray, &rays->places[i])) &&
           takes_launch(filter, ray->launch);
}

static bool entered_object(const RlRayFilter *filter, const Rays *rays, uint32_t i) {
    return rays->results[i].counters.loops > 0;
}

/* The items at `positions`, in `*out`. That stays NULL if `items` is. */
static bool pick(const void *items, size_t size, const uint32_t *positions, uint32_t count,
                 void **out, GError **error) {
    if (items && !(*out = rl_try_alloc(count, size, "rays", error)))
        return false;
    for (uint32_t i = 0; items && i < count; i++)
        memcpy((char *)*out + i * size, (const char *)items + positions[i] * size, size);
    return true;
}

/* Fills `taken`, which starts from zero, with the rays that pass. */
static bool take(const Rays *rays, const RlRayFilter *filter, TakesFunc *takes, Rays *taken,
                 GError **error) {
    const RlRayBlock *block = rays->block;
    g_autofree uint32_t *positions = rl_try_new(uint32_t, block->ray_count, "rays", error);
    if (!positions)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < block->ray_count; i++)
        if (takes(filter, rays, i))
            positions[count++] = i;
    taken->block = count == block->ray_count ? rl_ray_block_ref(block)
                                             : rl_ray_block_pick(block, positions, count, error);
    return taken->block &&
           pick(rays->results, sizeof *rays->results, positions, count, (void **)&taken->results,
                error) &&
           pick(rays->places, sizeof *rays->places, positions, count, (void **)&taken->places,
                error);
}

static bool narrow(Rays *rays, const RlRayFilter *filter, TakesFunc *takes, GError **error) {
    g_auto(Rays) all = *rays;
    *rays = (Rays){0};
    return take(&all, filter, takes, rays, error);
}

static bool select_rays(const RlPass *pass, Rays *rays, GError **error) {
    const RlRayFilter *filter = &pass->filter;
    bool selects = !rl_selection_is_empty(&filter->selection);
    if ((selects || pass->wants_places || pass->by_kind) &&
        !(rays->places =
              rl_ray_places(rays->block->rays, rays->block->ray_count, filter->kinds, error)))
        return false;
    return !(selects || filter->first_launch || filter->end_launch || filter->region ||
             filter->draw) ||
           narrow(rays, filter, is_selected, error);
}

static RlTraceResult *new_results(const RlRayBlock *block, GError **error) {
    RlTraceResult *results = g_try_new(RlTraceResult, MAX(block->ray_count, 1));
    if (!results)
        rl_report_no_memory(block->ray_count, sizeof *results, "the rays' results", error);
    return results;
}

static RlTraceResult *replay(const RlTracer *tracer, const RlRayBlock *block,
                             const RlReplayOptions *options, GError **error) {
    g_autofree RlTraceResult *results = new_results(block, error);
    return results && rl_replay_rays(tracer, block->rays, block->ray_count, options, results, error)
               ? g_steal_pointer(&results)
               : NULL;
}

static bool wants_results(const RlPass *pass, const RlRayBlock *block) {
    bool wanted = !pass->needs_replay;
    for (uint32_t i = 0; !wanted && i < block->ray_count; i++)
        wanted = pass->needs_replay(&block->rays[i]);
    return wanted && pass->tracer;
}

static bool edit_rays(const RlPass *pass, Rays *rays, GError **error) {
    const RlPassEdit *edit = &pass->edit;
    RlReplayOptions options = {.width = pass->dispatch->width};
    if (edit->compare_on &&
        !(rays->unedited = replay(edit->compare_on, rays->block, &options, error)))
        return false;
    if (edit->apply) {
        rays->original = rays->block;
        rays->block = edit->apply(rays->original, edit->data, error);
    }
    return rays->block != NULL;
}

static bool get_options(const RlPass *pass, unsigned worker, RlReplayOptions *options,
                        GError **error) {
    *options = pass->options;
    options->width = pass->dispatch->width;
    return !pass->costs || (options->costs = rl_cost_tally_part(pass->costs, worker, error));
}

static bool replay_rays(const RlPass *pass, Rays *rays, unsigned worker, GError **error) {
    const RlSelectedObject *object = &pass->filter.selection.object;
    RlReplayOptions options;
    if (!get_options(pass, worker, &options, error))
        return false;
    if (object->within == RL_WITHIN_SCENE)
        return rays->results || !wants_results(pass, rays->block) ||
               (rays->results = replay(pass->tracer, rays->block, &options, error));
    g_autofree RlObjectWork *work = rl_object_work_new(rl_tracer_scene(pass->tracer)->capture,
                                                       object, rays->block, &options, error);
    if (!work || !(rays->results = replay(pass->tracer, rays->block, &options, error)))
        return false;
    rl_object_work_apply(work, rays->results);
    return narrow(rays, &pass->filter, entered_object, error);
}

static bool visit_rays(const RlPass *pass, Rays *rays, RlVisit visit, GError **error) {
    if (!edit_rays(pass, rays, error) || !replay_rays(pass, rays, visit.worker, error))
        return false;
    visit.block = rays->block;
    visit.original = rays->original ? rays->original : rays->block;
    visit.results = rays->results;
    visit.unedited = rays->unedited;
    visit.places = rays->places;
    for (size_t i = 0; i < RL_MAX_VISITORS && pass->visitors[i].visit; i++)
        if (!pass->visitors[i].visit(&visit, pass->visitors[i].data, error))
            return false;
    return true;
}

static bool visit_kinds(const RlPass *pass, const Rays *rays, RlVisit visit, GError **error) {
    bool present[RL_MAX_KINDS] = {0};
    for (uint32_t i = 0; rays->places && i < rays->block->ray_count; i++)
        present[rays->places[i].kind] = true;
    for (uint32_t kind = 0; kind < RL_MAX_KINDS; kind++) {
        g_auto(Rays) part = {0};
        RlRayFilter filter = {.selection = {.has_kind = true, .kind = kind}};
        if (present[kind] && (!take(rays, &filter, is_selected, &part, error) ||
                              !visit_rays(pass, &part, visit, error)))
            return false;
    }
    return true;
}

/* Leaves `rays` empty if the block is passed over. */
static bool read_rays(RlPass *pass, uint32_t number, Rays *rays, RlJob *job, GError **error) {
    if (!may_take_block(&pass->filter, number))
        return true;
    g_autoptr(GError) failure = NULL;
    rays->block = rl_dispatch_read_block(pass->dispatch, number, job, &failure);
    if (rays->block && pass->filter.selection.object.within == RL_WITHIN_SCENE)
        rays->results = rl_kept_replay_results(pass->kept, number, rays->block);
    if (rays->block)
        return select_rays(pass, rays, error);
    if (pass->fails_on_damage || failure->code == RL_ERROR_CANCELLED ||
        failure->code == RL_ERROR_MEMORY) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    uint32_t left = rl_dispatch_launches(pass->dispatch) - number * RL_BLOCK_LAUNCHES;
    atomic_fetch_add(&pass->lost_launches, MIN(left, RL_BLOCK_LAUNCHES));
    return true;
}

/* A block of a wide dispatch holds only a row or two, so a band of blocks is replayed together. */
static uint32_t band_size(const RlPass *pass) {
    bool is_plain = pass->tracer && !pass->by_kind && !pass->edit.apply && !pass->options.on_step &&
                    pass->filter.selection.object.within == RL_WITHIN_SCENE;
    uint64_t launches = (uint64_t)pass->dispatch->width * MIN(pass->dispatch->height, TILE_ROWS);
    uint64_t blocks = (launches + RL_BLOCK_LAUNCHES / 2) / RL_BLOCK_LAUNCHES;
    return is_plain && blocks <= (uint64_t)2 * LARGEST_BAND
               ? (uint32_t)CLAMP(blocks, 1, LARGEST_BAND)
               : 1;
}

static bool replay_band(const RlPass *pass, Rays *band, uint32_t count, unsigned worker,
                        GError **error) {
    RlReplaySpan spans[LARGEST_BAND];
    size_t used = 0;
    for (Rays *rays = band; rays < band + count; rays++) {
        if (!rays->block || rays->results || !wants_results(pass, rays->block))
            continue;
        if (!(rays->results = new_results(rays->block, error)))
            return false;
        spans[used++] = (RlReplaySpan){rays->block->rays, rays->block->ray_count, rays->results};
    }
    RlReplayOptions options;
    return get_options(pass, worker, &options, error) &&
           rl_replay_spans(pass->tracer, spans, used, &options, error);
}

static bool run_band(RlPass *pass, const uint32_t *numbers, uint32_t count, unsigned worker,
                     RlJob *job, GError **error) {
    Rays band[LARGEST_BAND] = {0};
    bool done = true;
    for (uint32_t i = 0; done && i < count; i++)
        done = read_rays(pass, numbers[i], &band[i], job, error);
    done = done && (count == 1 || replay_band(pass, band, count, worker, error));
    for (uint32_t i = 0; i < count; i++) {
        RlVisit visit = {.number = numbers[i], .worker = worker};
        if (done && band[i].block)
            done = pass->by_kind ? visit_kinds(pass, &band[i], visit, error)
                                 : visit_rays(pass, &band[i], visit, error);
        rays_clear(&band[i]);
    }
    return done;
}

typedef struct {
    RlPass *pass;
    RlJob *job;
    uint32_t count;
    uint32_t *numbers; /* Of the blocks that may have rays. */
    uint32_t band_size;
} Blocks;

static bool list_blocks(Blocks *blocks, GError **error) {
    const RlDispatch *dispatch = blocks->pass->dispatch;
    const RlRayFilter *filter = &blocks->pass->filter;
    const RlRayTotals *ray_totals = rl_dispatch_ray_totals(dispatch, blocks->job, error);
    if (!ray_totals)
        return false;
    uint32_t first = filter->first_launch / RL_BLOCK_LAUNCHES;
    uint32_t end = ray_totals->rays ? rl_dispatch_blocks(dispatch) : 0;
    if (filter->end_launch)
        end = MIN(end, (filter->end_launch - 1) / RL_BLOCK_LAUNCHES + 1);
    blocks->numbers = g_new(uint32_t, end - MIN(first, end));
    for (uint32_t i = first; i < end && (i = rl_dispatch_next_block(dispatch, i)) < end; i++)
        blocks->numbers[blocks->count++] = i;
    return true;
}

static bool run_listed(size_t index, unsigned worker, void *data, GError **error) {
    const Blocks *blocks = data;
    uint32_t size = blocks->band_size, first = (uint32_t)index * size;
    size = MIN(size, blocks->count - first);
    rl_job_advance(blocks->job, size);
    return run_band(blocks->pass, blocks->numbers + first, size, worker, blocks->job, error);
}

bool rl_pass_run(RlPass *pass, const char *stage, RlJob *job, GError **error) {
    Blocks blocks = {pass, job};
    if (!list_blocks(&blocks, error))
        return false;
    rl_job_begin(job, stage, blocks.count);
    uint32_t size = blocks.band_size = band_size(pass);
    bool done = rl_parallel_for(job, (blocks.count + size - 1) / size, run_listed, &blocks, error);
    g_free(blocks.numbers);
    return done;
}

bool rl_pass_run_in_order(RlPass *pass, RlJob *job, GError **error) {
    Blocks blocks = {pass, job};
    bool done = list_blocks(&blocks, error);
    for (uint32_t i = 0; done && i < blocks.count; i++)
        done = rl_job_check(job, error) && run_band(pass, &blocks.numbers[i], 1, 0, job, error);
    g_free(blocks.numbers);
    return done;
}

static bool check_kind(const RlKinds *kinds, uint32_t dispatch, uint32_t kind, GError **error) {
    if (kinds->count == 0)
        return rl_fail(error, RL_ERROR_USAGE, "there is no kind %u: dispatch %u has no rays", kind,
                       dispatch);
    return kind < kinds->count ||
           rl_fail(error, RL_ERROR_USAGE, "there is no kind %u: dispatch %u has 0 to %u", kind,
                   dispatch, kinds->count - 1);
}

bool rl_pass_select(RlPass *pass, RlAnalysis *analysis, uint32_t dispatch,
                    const RlRaySelection *selection, RlJob *job, GError **error) {
    if (!selection)
        return true;
    pass->filter.selection = *selection;
    if (selection->object.within != RL_WITHIN_SCENE)
        pass->tracer = rl_analysis_tracer(analysis);
    if (!selection->has_kind)
        return true;
    pass->filter.kinds = rl_dispatch_kinds(analysis, dispatch, RL_COUNTERS_BEST, job, error);
    return pass->filter.kinds && check_kind(pass->filter.kinds, dispatch, selection->kind, error);
}

void rl_pass_add_visitor(RlPass *pass, RlVisitFunc visit, void *data) {
    size_t count = 0;
    while (count < RL_MAX_VISITORS && pass->visitors[count].visit)
        count++;
    g_assert(count < RL_MAX_VISITORS);
    pass->visitors[count] = (RlVisitor){visit, data};
}

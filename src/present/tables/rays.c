/* Every ray of a dispatch. Unless they are kept, the rays stay on disk and cells come from the
 * blocks that were read last, so going through the rows in order is cheap and jumping is not. */
#include "analyze/frame/names.h"
#include "analyze/frame/pass.h"
#include "base/lock.h"
#include "present/tables/tables.h"

enum { LOADED_BLOCKS = 16 };

typedef struct {
    pthread_mutex_t lock;
    uint32_t number;
    RlRayBlock *block;
    GError *failure; /* The first. */
} Loaded;

typedef struct {
    RlAnalysis *analysis;
    const RlDispatch *dispatch;
    RlDispatchTotals totals;
    uint32_t *starts; /* The row of each block's first ray. */
    uint32_t slots;   /* Block n is in slot n % slots. */
    bool keeps_all;
    Loaded *loaded;
    const RlTracer *tracer; /* NULL keeps the recorded counters. */
} Rays;

enum {
    X,
    Y,
    Z,
    RAY,
    PARENT,
    TLAS,
    OX,
    OY,
    OZ,
    DX,
    DY,
    DZ,
    T_MIN,
    T_MAX,
    MASK,
    FLAGS,
    RESULT,
    T,
    INSTANCE,
    GEOMETRY,
    PRIMITIVE,
    HIT_KIND,
    LOOPS,
    INSTANCES,
    ANY_HITS,
    ANY_HIT_REJECTIONS,
    INTERSECTIONS,
    WAVE,
    TABLE_OFFSET,
    TABLE_STRIDE,
    MISS_INDEX,
};

/* Puts a block in its slot, with replayed counters in place of the recorded ones. */
static bool load_block(const RlVisit *visit, void *data, GError **error) {
    const Rays *table = data;
    RlBlockBuilder *copy = visit->results ? rl_ray_block_copy(visit->block, error) : NULL;
    for (uint32_t i = 0; copy && i < copy->ray_count; i++) {
        RlRayRecord *ray = &copy->rays[i];
        ray->loop_count = visit->results[i].counters.loops;
        ray->instance_intersections = visit->results[i].counters.instances;
        ray->has &= ~(uint32_t)RL_HAS_COUNTERS;
        ray->has |= rl_replay_can_count(table->tracer, ray) ? RL_HAS_COUNTERS : 0;
    }
    Loaded *loaded = &table->loaded[visit->number % table->slots];
    loaded->number = visit->number;
    loaded->block = visit->results ? rl_block_builder_end(copy) : rl_ray_block_ref(visit->block);
    return loaded->block != NULL;
}

/* False if the file can no longer be read. `position` is the ray's place in its launch. */
static bool read_ray(const Rays *table, uint32_t row, RlRayRecord *ray, uint32_t *position) {
    uint32_t number = rl_last_at_most(table->starts, rl_dispatch_blocks(table->dispatch), row);
    Loaded *loaded = &table->loaded[number % table->slots];
    RL_LOCKED(&loaded->lock);
    if (!loaded->block || loaded->number != number) {
        g_clear_pointer(&loaded->block, rl_ray_block_unref);
        RlPass pass = {table->dispatch,
                       table->tracer,
                       {{load_block, (void *)table}},
                       rl_filter_block(number),
                       .fails_on_damage = true};
        rl_pass_run_in_order(&pass, NULL, loaded->failure ? NULL : &loaded->failure);
    }
    uint32_t at = row - table->starts[number], count;
    if (!loaded->block || at >= loaded->block->ray_count)
        return false;
    *ray = loaded->block->rays[at];
    if (position)
        *position = at - rl_ray_block_find(loaded->block, ray->launch, &count);
    return true;
}

/* A NaN here is what the shader passed, not an unknown. */
static void set_argument(RlCell *cell, float value) {
    cell->known = true;
    cell->real = value;
}

static void get_optional(const RlRayRecord *ray, unsigned part, RlCell *cell) {
    bool hit = ray->result == RL_RESULT_HIT;
    const struct {
        bool known;
        uint32_t value;
    } fields[] = {
        {hit, ray->instance},
        {hit, ray->geometry},
        {hit, ray->primitive},
        {hit, ray->hit_kind},
        {ray->has & RL_HAS_COUNTERS, ray->loop_count},
        {ray->has & RL_HAS_COUNTERS, ray->instance_intersections},
        {ray->has & RL_HAS_SHADER_CALLS, ray->any_hit_calls},
        {ray->has & RL_HAS_SHADER_CALLS && ray->any_hit_rejections != RL_NONE,
         ray->any_hit_rejections},
        {ray->has & RL_HAS_SHADER_CALLS, ray->intersection_calls},
        {ray->has & RL_HAS_WAVE, ray->wave},
        {ray->has & RL_HAS_SHADER_TABLE, ray->table_offset},
        {ray->has & RL_HAS_SHADER_TABLE, ray->table_stride},
        {ray->has & RL_HAS_SHADER_TABLE, ray->miss_index},
    };
    if (fields[part - INSTANCE].known)
        rl_cell_set_integer(cell, fields[part - INSTANCE].value);
    else if (part <= HIT_KIND && ray->result == RL_RESULT_MISS)
        rl_cell_set_absent(cell, "none");
}

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Rays *table = data;
    RlRayRecord ray = {0};
    uint32_t position = 0, xyz[3];
    if (!read_ray(table, row, &ray, part == RAY ? &position : NULL))
        return;
    if (part <= Z) {
        rl_dispatch_coordinates(table->dispatch, ray.launch, xyz);
        rl_cell_set_integer(cell, xyz[part]);
    } else if (part == RAY) {
        rl_cell_set_integer(cell, position);
    } else if (part == PARENT) {
        rl_cell_set_absent(cell, "none");
        rl_cell_set_index(cell, ray.has & RL_HAS_PARENT ? ray.parent : RL_NONE);
    } else if (part == TLAS) {
        rl_cell_set_index(cell, ray.tlas);
    } else if (part <= DZ) {
        set_argument(cell, part <= OZ ? ray.ray.origin[part - OX] : ray.ray.direction[part - DX]);
    } else if (part <= T_MAX) {
        set_argument(cell, part == T_MIN ? ray.ray.t_min : ray.ray.t_max);
    } else if (part <= FLAGS) {
        rl_cell_set_integer(cell, part == MASK ? ray.ray.mask : ray.ray.flags);
    } else if (part == RESULT) {
        rl_cell_set_text(cell, rl_ray_result_name(ray.result));
    } else if (part == T) {
        rl_cell_set_absent(cell, ray.result == RL_RESULT_MISS ? "none" : NULL);
        rl_cell_set_real(cell, ray.result == RL_RESULT_HIT ? ray.t : NAN);
    } else {
        get_optional(&ray, part, cell);
    }
}

/* The names of a ray's arguments are those that `raylens-cli trace` reads. */
static const RlColumn columns[] = {
    {"x", "X", RL_CELL_INDEX, get, X},
    {"y", "Y", RL_CELL_INDEX, get, Y},
    {"z", "Z", RL_CELL_INDEX, get, Z},
    {"ray", "Ray", RL_CELL_INDEX, get, RAY},
    {"parent", "Parent", RL_CELL_INDEX, get, PARENT},
    {"tlas", "TLAS", RL_CELL_INDEX, get, TLAS},
    {"ox", "Origin x", RL_CELL_FLOAT, get, OX},
    {"oy", "Origin y", RL_CELL_FLOAT, get, OY},
    {"oz", "Origin z", RL_CELL_FLOAT, get, OZ},
    {"dx", "Direction x", RL_CELL_FLOAT, get, DX},
    {"dy", "Direction y", RL_CELL_FLOAT, get, DY},
    {"dz", "Direction z", RL_CELL_FLOAT, get, DZ},
    {"tmin", "t min", RL_CELL_FLOAT, get, T_MIN},
    {"tmax", "t max", RL_CELL_FLOAT, get, T_MAX},
    {"mask", "Mask", RL_CELL_MASK, get, MASK},
    {"flags", "Flags", RL_CELL_MASK, get, FLAGS},
    {"result", "Result", RL_CELL_TEXT, get, RESULT, .kind = RL_OF_RAYS},
    {"t", "t", RL_CELL_FLOAT, get, T, .kind = RL_OF_RAYS},
    {"instance", "Instance", RL_CELL_INDEX, get, INSTANCE},
    {"geometry", "Geometry", RL_CELL_INDEX, get, GEOMETRY},
    {"primitive", "Primitive", RL_CELL_INDEX, get, PRIMITIVE},
    {"hit_kind", "Hit kind", RL_CELL_INDEX, get, HIT_KIND},
    {"loop_count", "Loops", RL_CELL_COUNT, get, LOOPS, .kind = RL_OF_COUNTERS},
    {"instance_intersections", "Instances", RL_CELL_COUNT, get, INSTANCES, .kind = RL_OF_COUNTERS},
    {"any_hit_calls", "Any-hits", RL_CELL_COUNT, get, ANY_HITS, .kind = RL_OF_INVOCATIONS},
    {"any_hit_rejections", "Rejections", RL_CELL_COUNT, get, ANY_HIT_REJECTIONS,
     .kind = RL_OF_INVOCATIONS},
    {"intersection_calls", "Intersection calls", RL_CELL_COUNT, get, INTERSECTIONS,
     .kind = RL_OF_INVOCATIONS},
    {"wave", "Wave", RL_CELL_INDEX, get, WAVE},
    {"table_offset", "Table offset", RL_CELL_INDEX, get, TABLE_OFFSET},
    {"table_stride", "Table stride", RL_CELL_INDEX, get, TABLE_STRIDE},
    {"miss_index", "Miss index", RL_CELL_INDEX, get, MISS_INDEX},
};

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    const RlDispatchTotals *totals = &((const Rays *)data)->totals;
    return kind == RL_OF_COUNTERS ? totals->counters_source : totals->rays_source;
}

static bool check_reads(const void *data, GError **error) {
    const Rays *table = data;
    for (Loaded *loaded = table->loaded; loaded < table->loaded + table->slots; loaded++) {
        RL_LOCKED(&loaded->lock);
        if (loaded->failure)
            return rl_fail(error, loaded->failure->code, "some rows are empty: %s",
                           loaded->failure->message);
    }
    return true;
}

static void free_table(void *data) {
    Rays *table = data;
    for (uint32_t i = 0; i < table->slots; i++) {
        rl_ray_block_unref(table->loaded[i].block);
        g_clear_error(&table->loaded[i].failure);
        pthread_mutex_destroy(&table->loaded[i].lock);
    }
    g_free(table->loaded);
    g_free(table->starts);
    rl_analysis_unref(table->analysis);
    g_free(table);
}

static bool index_block(const RlVisit *visit, void *data, GError **error) {
    ((Rays *)data)->starts[visit->number] = visit->block->ray_count;
    return true;
}

/* Fills in `starts`, and gives the number of rows. */
static bool index_rays(Rays *table, uint32_t *rows, RlJob *job, GError **error) {
    RlPass pass = {
        table->dispatch, table->keeps_all ? table->tracer : NULL, {{index_block, table}}};
    if (table->keeps_all)
        rl_pass_add_visitor(&pass, load_block, table);
    if (!rl_pass_run(&pass, "Counting rays", job, error))
        return false;
    *rows = 0;
    for (uint32_t block = 0; block < rl_dispatch_blocks(table->dispatch); block++) {
        uint32_t count = table->starts[block];
        table->starts[block] = *rows;
        if (count >= RL_NONE - *rows)
            return rl_fail(error, RL_ERROR_LIMIT, "the dispatch has too many rays to list");
        *rows += count;
    }
    return true;
}

RlTable *rl_table_rays(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                       GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns), .source = source,
                                       .free = free_table, .check_reads = check_reads};
    const RlDispatch *dispatch = &rl_analysis_capture(analysis)->dispatches[scope->dispatch];
    RlDispatchTotals totals;
    if (!rl_dispatch_totals(analysis, scope->dispatch, scope->counters, &totals, job, error))
        return NULL;
    uint32_t blocks = MAX(rl_dispatch_blocks(dispatch), 1), rows;
    Rays *table = g_new(Rays, 1);
    *table = (Rays){rl_analysis_ref(analysis),
                    dispatch,
                    totals,
                    g_new0(uint32_t, blocks),
                    scope->keep_rays ? blocks : LOADED_BLOCKS,
                    scope->keep_rays};
    table->tracer = totals.replayed ? rl_analysis_tracer(analysis) : NULL;
    table->loaded = g_new0(Loaded, table->slots);
    for (uint32_t i = 0; i < table->slots; i++)
        pthread_mutex_init(&table->loaded[i].lock, NULL);
    if (index_rays(table, &rows, job, error))
        return rl_table_new(&class, table, rows, "This dispatch has no recorded rays.");
    free_table(table);
    return NULL;
}

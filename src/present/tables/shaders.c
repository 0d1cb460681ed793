/* The shaders of the frame's pipelines, and the objects that invoke one of them. */
#include "analyze/frame/kinds.h"
#include "analyze/frame/shader-uses.h"
#include "capture/writer/order.h"
#include "present/tables/tables.h"

typedef struct {
    uint32_t shader;
    bool listed;
    RlFigure calls, rays, loops;
    uint32_t objects, top_blas; /* The one that invokes it most, or RL_NONE. */
    bool objects_known, simulated;
} Row;

typedef struct {
    const RlCapture *capture;
    Row *rows;
    uint32_t count;
    /* A dispatch has call sites and no pipeline, so any shader may have run. */
    bool lacks_pipeline;
} Shaders;

enum { INDEX, NAME, STAGE, FILE_NAME, ENTRY_POINT, HASH, CALLS, RAYS, LOOPS, OBJECTS, TOP_OBJECT };

static bool is_invoked_by_objects(uint32_t stage) {
    return stage == RL_STAGE_CLOSEST_HIT || stage == RL_STAGE_ANY_HIT ||
           stage == RL_STAGE_INTERSECTION;
}

static void get_identity(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Shaders *table = data;
    const RlShaderSet *set = table->capture->shaders;
    uint32_t index = table->rows[row].shader;
    const RlShaderDesc *shader = &set->shaders[index];
    const char *const texts[] = {[NAME] = set->shader_names[index],
                                 [STAGE] = rl_stage_id(shader->stage),
                                 [FILE_NAME] = shader->file,
                                 [ENTRY_POINT] = shader->entry_point};
    if (part == INDEX)
        rl_cell_set_index(cell, index);
    else if (part != HASH)
        rl_cell_set_text(cell, texts[part]);
    else if (shader->hash)
        rl_cell_print(cell, "%016" G_GINT64_MODIFIER "x", shader->hash);
}

static void get_figure(const void *data, uint32_t index, unsigned part, RlCell *cell) {
    const Row *row = &((const Shaders *)data)->rows[index];
    rl_cell_set_figure(cell, part == CALLS ? row->calls : part == RAYS ? row->rays : row->loops);
}

static void set_blas(RlCell *cell, const RlCapture *capture, uint32_t blas) {
    if (blas >= capture->blas_count) {
        rl_cell_set_absent(cell, "");
        return;
    }
    g_autofree char *title = rl_capture_structure_title(capture, (RlTarget){true, blas});
    rl_cell_print(cell, "%s", title);
    rl_cell_set_link(cell, rl_location_structure((RlTarget){true, blas}));
}

static void get_objects(const void *data, uint32_t index, unsigned part, RlCell *cell) {
    const Shaders *table = data;
    const Row *row = &table->rows[index];
    if (part == TOP_OBJECT)
        set_blas(cell, table->capture, row->top_blas);
    else if (!is_invoked_by_objects(table->capture->shaders->shaders[row->shader].stage))
        rl_cell_set_absent(cell, "");
    else if (row->objects_known)
        rl_cell_set_integer(cell, row->objects);
}

static const RlColumn columns[] = {
    {"index", "Shader", RL_CELL_INDEX, get_identity, INDEX},
    {"name", "Name", RL_CELL_TEXT, get_identity, NAME},
    {"stage", "Stage", RL_CELL_TEXT, get_identity, STAGE},
    {"calls", "Calls", RL_CELL_COUNT, get_figure, CALLS, .kind = RL_OF_INVOCATIONS},
    {"rays", "Rays", RL_CELL_COUNT, get_figure, RAYS, "The rays that it traces",
     .kind = RL_OF_RAYS},
    {"loop_count", "Loops", RL_CELL_COUNT, get_figure, LOOPS, "Of the rays that it traces",
     .kind = RL_OF_COUNTERS},
    {"objects", "Objects", RL_CELL_COUNT, get_objects, OBJECTS, "The BLASes that invoke it"},
    {"top_object", "Most calls from", RL_CELL_TEXT, get_objects, TOP_OBJECT},
    {"file", "File", RL_CELL_TEXT, get_identity, FILE_NAME},
    {"entry_point", "Entry point", RL_CELL_TEXT, get_identity, ENTRY_POINT},
    {"hash", "Hash", RL_CELL_TEXT, get_identity, HASH, "Of its code"},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    *link = rl_location_pane(RL_PANE_SHADERS);
    link->shader = ((const Shaders *)data)->rows[row].shader;
    return true;
}

static RlProvenance source(const void *data, uint32_t index, RlFigureKind kind) {
    const Row *row = &((const Shaders *)data)->rows[index];
    return (kind == RL_OF_RAYS       ? row->rays
            : kind == RL_OF_COUNTERS ? row->loops
                                     : row->calls)
        .source;
}

static uint32_t find_row(const void *data, const RlLocation *location) {
    const Shaders *table = data;
    size_t row = RL_BINARY_SEARCH(i, table->count, table->rows[i].shader >= location->shader);
    return row < table->count && table->rows[row].shader == location->shader ? (uint32_t)row
                                                                             : RL_NONE;
}

/* What holds for every shader of a pipeline, over the dispatches that ran it. */
typedef struct {
    bool ran;
    bool lacks_rays;  /* Or their call sites. */
    bool lacks_table; /* Or the objects of any-hit and intersection calls. */
    RlProvenance rays, counters;
} PipelineUse;

static bool add_dispatch(Shaders *table, PipelineUse *pipelines, RlAnalysis *analysis,
                         const RlTableScope *scope, uint32_t dispatch, RlJob *job, GError **error) {
    const RlCapture *capture = rl_analysis_capture(analysis);
    g_autoptr(RlLaunchMap) map = rl_launch_map_select_totals(analysis, dispatch, scope->counters,
                                                             &scope->selection, job, error);
    if (!map)
        return false;
    const RlDispatchTotals *totals = &map->totals;
    uint64_t rays_with_site = 0;
    for (uint32_t i = 0; i < totals->kinds->site_sum_count; i++) {
        const RlSiteSum *sum = &totals->kinds->site_sums[i];
        Row *row = &table->rows[capture->shaders->call_sites[sum->site].shader];
        row->listed = true;
        row->rays = rl_figure_add(row->rays, (RlFigure){sum->rays, totals->rays_source});
        row->loops = rl_figure_add(row->loops, (RlFigure){sum->loops, totals->counters_source});
        rays_with_site += sum->rays;
    }
    if (!rl_capture_pipeline(capture, dispatch)) {
        table->lacks_pipeline |= rays_with_site > 0;
        return true;
    }
    PipelineUse *use = &pipelines[capture->dispatches[dispatch].shaders->pipeline];
    use->ran = true;
    use->lacks_rays |= totals->rays_source == RL_UNKNOWN || rays_with_site < totals->rays;
    use->lacks_table |=
        !capture->dispatches[dispatch].shaders->table || map->totals.rays_source == RL_UNKNOWN;
    use->rays = rl_provenance_join(use->rays, map->totals.rays_source);
    use->counters = rl_provenance_join(use->counters, map->totals.counters_source);
    return true;
}

static void add_pipelines(Row *rows, const PipelineUse *pipelines, const RlShaderSet *set) {
    for (uint32_t p = 0; p < set->pipeline_count; p++)
        for (uint32_t i = 0; pipelines[p].ran && i < set->pipelines[p].shader_count; i++) {
            Row *row = &rows[set->pipelines[p].shaders[i]];
            const PipelineUse *use = &pipelines[p];
            row->listed = true;
            row->objects_known &= !use->lacks_table;
            row->simulated |= use->rays == RL_MODELLED;
            row->rays = rl_figure_add(row->rays, (RlFigure){0, use->lacks_rays ? 0 : use->rays});
            row->loops =
                rl_figure_add(row->loops, (RlFigure){0, use->lacks_rays ? 0 : use->counters});
            if (row->calls.source != RL_UNKNOWN)
                row->calls.source = rl_provenance_join(row->calls.source, use->rays);
        }
}

static void add_objects(Row *rows, const RlShaderObject *objects, size_t count) {
    for (const RlShaderObject *object = objects; object < objects + count; object++) {
        Row *row = &rows[object->shader];
        row->calls = rl_figure_add(
            row->calls, (RlFigure){object->calls, object->modelled ? RL_MODELLED : RL_MEASURED});
        if (object->blas != RL_NONE && row->objects++ == 0)
            row->top_blas = object->blas;
    }
}

/* A row starts with the calls that its rays account for. The recorded count takes their place, but
 * cannot be filtered. */
static void settle_calls(Row *row, const Shaders *table, const RlTableScope *scope,
                         bool lacks_candidates) {
    const RlCapture *capture = table->capture;
    uint32_t stage = capture->shaders->shaders[row->shader].stage;
    uint64_t calls;
    row->objects_known &= !table->lacks_pipeline && (stage == RL_STAGE_CLOSEST_HIT ||
                                                     stage == RL_STAGE_MISS || !lacks_candidates);
    if (!table->lacks_pipeline && rl_selection_is_empty(&scope->selection) &&
        rl_capture_shader_calls(capture, scope->dispatch, row->shader, &calls))
        row->calls = (RlFigure){calls, row->simulated ? RL_MODELLED : RL_MEASURED};
    else if (!row->objects_known || !(is_invoked_by_objects(stage) || stage == RL_STAGE_MISS))
        row->calls = (RlFigure){0};
}

static RlShaderObject *find_objects(RlAnalysis *analysis, const RlTableScope *scope, size_t *count,
                                    bool *lacks_candidates, RlJob *job, GError **error) {
    g_autoptr(RlShaderUses) uses =
        rl_shader_uses(analysis, scope->dispatch, &scope->selection, job, error);
    for (uint32_t i = 0; uses && i < uses->count; i++)
        *lacks_candidates |=
            rl_scope_has_dispatch(scope, i) && uses->dispatches[i].lacks_candidates;
    return uses ? rl_shader_objects(uses, rl_analysis_capture(analysis), scope->dispatch, count,
                                    error)
                : NULL;
}

/* `table->rows` has one for each shader, and keeps those that are listed. */
static bool fill_rows(Shaders *table, RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                      GError **error) {
    const RlShaderSet *set = table->capture->shaders;
    g_autofree PipelineUse *pipelines =
        rl_try_new(PipelineUse, set->pipeline_count, "a table", error);
    if (!pipelines)
        return false;
    const RlFigure zero = {0, RL_MEASURED};
    for (uint32_t i = 0; i < set->shader_count; i++)
        table->rows[i] = (Row){i, scope->dispatch == RL_NONE, zero, zero, zero, 0, RL_NONE, true};
    for (uint32_t i = 0; i < table->capture->dispatch_count; i++)
        if (rl_scope_has_dispatch(scope, i) &&
            !add_dispatch(table, pipelines, analysis, scope, i, job, error))
            return false;
    size_t count = 0;
    bool lacks_candidates = false;
    g_autofree RlShaderObject *objects =
        find_objects(analysis, scope, &count, &lacks_candidates, job, error);
    if (!objects)
        return false;
    add_pipelines(table->rows, pipelines, set);
    add_objects(table->rows, objects, count);
    for (uint32_t i = 0; i < set->shader_count; i++)
        if (table->rows[i].listed) {
            settle_calls(&table->rows[i], table, scope, lacks_candidates);
            table->rows[table->count++] = table->rows[i];
        }
    return true;
}

RlTable *rl_table_shaders(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                          GError **error) {
    static const RlTableClass class = {columns,  G_N_ELEMENTS(columns), row_link, source,
                                       find_row, .sources_vary = true};
    const RlCapture *capture = rl_analysis_capture(analysis);
    uint32_t count = capture->shaders->shader_count;
    g_autofree Row *rows = rl_try_new(Row, count, "a table", error);
    Shaders table = {capture, rows};
    if (!rows || (count && !fill_rows(&table, analysis, scope, job, error)))
        return NULL;
    return rl_table_new(&class, analysis, g_memdup2(&table, sizeof table), g_steal_pointer(&rows),
                        table.count,
                        count ? "The shaders of this dispatch are not known."
                              : "This capture names no shaders. A new recording does.");
}

typedef struct {
    const RlCapture *capture;
    const RlShaderObject *objects;
    uint64_t calls;
    bool modelled;
} Objects;

enum { BLAS, BLAS_NAME, BLAS_CALLS, BLAS_SHARE };

static bool object_link(const void *data, uint32_t row, RlLocation *link) {
    *link = rl_location_structure((RlTarget){true, ((const Objects *)data)->objects[row].blas});
    return true;
}

static void get_object(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Objects *table = data;
    const RlShaderObject *object = &table->objects[row];
    if (part == BLAS_NAME)
        rl_cell_set_text(cell, table->capture->blases[object->blas]->base.name);
    else if (part == BLAS_SHARE)
        rl_cell_set_real(cell, (double)object->calls / (double)table->calls);
    else
        rl_cell_set_integer(cell, part == BLAS ? object->blas : object->calls);
    cell->is_link = part <= BLAS_NAME && object_link(data, row, &cell->link);
}

static RlProvenance object_source(const void *data, uint32_t row, RlFigureKind kind) {
    return ((const Objects *)data)->modelled ? RL_MODELLED : RL_MEASURED;
}

RlTable *rl_table_shader_objects(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                                 GError **error) {
    static const RlColumn object_columns[] = {
        {"blas", "BLAS", RL_CELL_INDEX, get_object, BLAS},
        {"name", "Name", RL_CELL_TEXT, get_object, BLAS_NAME},
        {"calls", "Calls", RL_CELL_COUNT, get_object, BLAS_CALLS, .kind = RL_OF_INVOCATIONS},
        {"share", "Share", RL_CELL_SHARE, get_object, BLAS_SHARE, .kind = RL_OF_INVOCATIONS},
    };
    static const RlTableClass class = {object_columns, G_N_ELEMENTS(object_columns), object_link,
                                       object_source};
    size_t count = 0;
    bool lacks_candidates = false;
    RlShaderObject *objects = find_objects(analysis, scope, &count, &lacks_candidates, job, error);
    if (!objects)
        return NULL;
    Objects table = {rl_analysis_capture(analysis), objects};
    uint32_t rows = 0;
    for (size_t i = 0; i < count; i++)
        if (objects[i].shader == scope->shader && objects[i].blas < table.capture->blas_count) {
            table.calls += objects[i].calls;
            table.modelled |= objects[i].modelled;
            objects[rows++] = objects[i];
        }
    return rl_table_new(&class, analysis, g_memdup2(&table, sizeof table), objects, rows,
                        "No object is known to invoke this shader. Only hit and intersection "
                        "shaders have objects.");
}

/* The structures that were built during the captured frame. */
#include "analyze/frame/object-state.h"
#include "capture/writer/order.h"
#include "present/tables/tables.h"

typedef struct {
    const RlScene *scene;
    uint32_t *positions; /* For rl_capture_target, in execution order. */
} Builds;

enum { TYPE, INDEX, NAME, MODE, PRIMITIVES, TIME, MEMORY, FLAGS, STATE };

static const RlBuildInfo *build_at(const RlCapture *capture, uint32_t position) {
    return &rl_capture_structure(capture, rl_capture_target(capture, position))->build;
}

static RlTarget target_at(const Builds *table, uint32_t row) {
    return rl_capture_target(table->scene->capture, table->positions[row]);
}

static RlFigure memory_at(const Builds *table, uint32_t row) {
    return rl_structure_memory(table->scene->capture, table->scene, target_at(table, row));
}

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const RlCapture *capture = ((const Builds *)data)->scene->capture;
    RlTarget target = target_at(data, row);
    const RlStructure *structure = rl_capture_structure(capture, target);
    const RlBuildInfo *build = &structure->build;
    if (part == TYPE)
        rl_cell_set_text(cell, target.is_blas ? "blas" : "tlas");
    else if (part == INDEX)
        rl_cell_set_index(cell, target.index);
    else if (part == NAME)
        rl_cell_set_text(cell, structure->name);
    else if (part == MODE)
        rl_cell_set_text(cell, build->is_update ? "update" : "full build");
    else if (part == PRIMITIVES && rl_structure_contents_known(structure))
        rl_cell_set_integer(cell, target.is_blas ? capture->blases[target.index]->primitive_count
                                                 : capture->tlases[target.index]->instance_count);
    else if (part == TIME && build->gpu_time_ns)
        rl_cell_set_integer(cell, build->gpu_time_ns);
    else if (part == MEMORY)
        rl_cell_set_figure(cell, memory_at(data, row));
    else if (part == FLAGS)
        rl_cell_set_flags(cell, capture, RL_FLAGS_BUILD, build->flags);
    else if (part == STATE)
        rl_cell_set_text(cell, rl_object_state_name(capture, target));
    if (part == INDEX || part == NAME)
        rl_cell_set_link(cell, rl_location_structure(target));
}

static const RlColumn columns[] = {
    {"type", "Type", RL_CELL_TEXT, get, TYPE},
    {"index", "Index", RL_CELL_INDEX, get, INDEX},
    {"name", "Name", RL_CELL_TEXT, get, NAME},
    {"mode", "Mode", RL_CELL_TEXT, get, MODE},
    {"state", "State", RL_CELL_TEXT, get, STATE, .after_sources = true},
    {"primitives", "Primitives", RL_CELL_COUNT, get, PRIMITIVES, "For a TLAS, its instances"},
    {"gpu_time_ns", "GPU time", RL_CELL_NANOSECONDS, get, TIME, .kind = RL_OF_TIME},
    {"memory", "Memory", RL_CELL_BYTES, get, MEMORY, .kind = RL_OF_MEMORY},
    {"build_flags", "Build flags", RL_CELL_FLAGS, get, FLAGS},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    *link = rl_location_structure(target_at(data, row));
    return true;
}

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    const Builds *table = data;
    if (kind == RL_OF_MEMORY)
        return memory_at(table, row).source;
    const RlCapture *capture = table->scene->capture;
    return build_at(capture, table->positions[row])->gpu_time_ns ? RL_MEASURED : RL_UNKNOWN;
}

static int in_execution_order(const void *left, const void *right, void *capture) {
    uint64_t a = build_at(capture, *(const uint32_t *)left)->sequence;
    uint64_t b = build_at(capture, *(const uint32_t *)right)->sequence;
    return a != b ? RL_ORDER(a, b) : rl_order_u32(left, right);
}

RlTable *rl_table_builds(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                         GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns), row_link, source,
                                       .sources_vary = true};
    RlCapture *capture = rl_analysis_capture(analysis);
    uint32_t structures = capture->blas_count + capture->tlas_count, count = 0;
    uint32_t *positions = rl_try_new(uint32_t, structures, "a table", error);
    if (!positions)
        return NULL;
    for (uint32_t i = 0; i < structures; i++)
        if (build_at(capture, i)->in_frame)
            positions[count++] = i;
    qsort_r(positions, count, sizeof *positions, in_execution_order, capture);
    Builds table = {rl_analysis_scene(analysis), positions};
    return rl_table_new(&class, analysis, g_memdup2(&table, sizeof table), positions, count,
                        "The capture records no build during its frame.");
}

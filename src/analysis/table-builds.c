/* The structures that were built during the captured frame. */
#include "analysis/names.h"
#include "analysis/tables.h"

typedef struct {
    RlAnalysis *analysis;
    GArray *targets; /* RlTarget, in execution order. */
    RlProvenance memory_source;
} Builds;

enum { STRUCTURE, MODE, PRIMITIVES, TIME, MEMORY, FLAGS };

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Builds *table = data;
    const RlCapture *capture = rl_analysis_capture(table->analysis);
    RlTarget target = g_array_index(table->targets, RlTarget, row);
    const RlStructure *structure = rl_capture_structure(capture, target);
    const RlBuildInfo *build = &structure->build;
    if (part == STRUCTURE) {
        g_autofree char *title =
            rl_numbered_name(target.is_blas ? "BLAS" : "TLAS", target.index, structure->name);
        rl_cell_print(cell, "%s", title);
        rl_cell_set_link(cell, rl_location_structure(target));
    } else if (part == MODE) {
        rl_cell_set_text(cell, build->is_update ? "update" : "full build");
    } else if (part == PRIMITIVES && rl_structure_contents_known(structure)) {
        rl_cell_set_integer(cell, target.is_blas ? capture->blases[target.index]->primitive_count
                                                 : capture->tlases[target.index]->instance_count);
    } else if (part == TIME && build->gpu_time_ns) {
        rl_cell_set_real(cell, (double)build->gpu_time_ns / 1e6);
    } else if (part == MEMORY) {
        rl_cell_set_figure(
            cell, rl_structure_memory(capture, rl_analysis_scene(table->analysis), target));
    } else if (part == FLAGS) {
        rl_cell_print(cell, "%s", rl_flags_text(capture, RL_FLAGS_BUILD, build->flags).text);
    }
}

static const RlColumn columns[] = {
    {"structure", "Structure", RL_CELL_TEXT, get, STRUCTURE},
    {"mode", "Mode", RL_CELL_TEXT, get, MODE},
    {"primitives", "Primitives", RL_CELL_COUNT, get, PRIMITIVES, "For a TLAS, its instances"},
    {"gpu_time_ms", "GPU time, ms", RL_CELL_RATIO, get, TIME},
    {"memory", "Memory", RL_CELL_BYTES, get, MEMORY},
    {"build_flags", "Build flags", RL_CELL_TEXT, get, FLAGS},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    *link = rl_location_structure(g_array_index(((const Builds *)data)->targets, RlTarget, row));
    return true;
}

static RlProvenance source(const void *data, const RlColumn *column) {
    return column->part == TIME     ? RL_MEASURED
           : column->part == MEMORY ? ((const Builds *)data)->memory_source
                                    : RL_UNKNOWN;
}

static void free_table(void *data) {
    Builds *table = data;
    rl_analysis_unref(table->analysis);
    g_array_unref(table->targets);
    g_free(table);
}

static int in_execution_order(const void *left, const void *right, void *capture) {
    uint64_t a = rl_capture_structure(capture, *(const RlTarget *)left)->build.sequence;
    uint64_t b = rl_capture_structure(capture, *(const RlTarget *)right)->build.sequence;
    return (a > b) - (a < b);
}

RlTable *rl_table_builds(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                         GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns), row_link, source,
                                       .free = free_table};
    RlCapture *capture = rl_analysis_capture(analysis);
    Builds *table = g_new(Builds, 1);
    *table = (Builds){rl_analysis_ref(analysis), g_array_new(FALSE, FALSE, sizeof(RlTarget))};
    for (uint32_t i = 0; i < capture->blas_count + capture->tlas_count; i++) {
        RlTarget target = {i < capture->blas_count,
                           i < capture->blas_count ? i : i - capture->blas_count};
        if (!rl_capture_structure(capture, target)->build.in_frame)
            continue;
        g_array_append_val(table->targets, target);
        RlFigure memory = rl_structure_memory(capture, rl_analysis_scene(analysis), target);
        table->memory_source = MAX(table->memory_source, memory.source);
    }
    g_array_sort_with_data(table->targets, in_execution_order, capture);
    return rl_table_new(&class, table, table->targets->len,
                        "The capture records no build during its frame.");
}

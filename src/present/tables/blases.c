/* The BLASes of one TLAS, or of the whole capture. */
#include "analyze/frame/fit.h"
#include "analyze/frame/instance-counts.h"
#include "analyze/frame/names.h"
#include "analyze/frame/object-state.h"
#include "core/model/objects.h"
#include "present/tables/tables.h"

typedef struct {
    RlAnalysis *analysis;
    const RlScene *scene;
    const RlStatistics *statistics;
    const RlInstanceCounts *counts; /* When all are listed. */
    uint32_t count;
    uint32_t *blases;
    uint64_t *instances; /* By BLAS, in the chosen TLAS; NULL when all are listed. */
    RlProvenance tree_source, memory_source;
} Blases;

enum {
    INDEX,
    NAME,
    ADDRESS,
    STATE,
    INSTANCES,
    MEMORY,
    FLAGS,
    /* From here on they need its contents, and from NODES on its tree. */
    TRIANGLES,
    PROCEDURAL,
    GEOMETRIES,
    NODES,
    BOX_NODES,
    LEAVES,
    MAX_DEPTH,
    MEAN_DEPTH,
    FIT_ROOT,
    FIT_MINIMUM,
    FIT_MEAN,
    BOX_FIT_MINIMUM,
    BOX_FIT_MEAN,
    LEAF_FIT_MINIMUM,
    LEAF_FIT_MEAN,
};

static void get_contents(const Blases *table, uint32_t index, unsigned part, RlCell *cell) {
    const RlBlas *blas = table->scene->capture->blases[index];
    const RlTree *tree = table->scene->blas_trees[index];
    const RlStructureStatistics *fit = &table->statistics->blases[index];
    if (part < MEAN_DEPTH) {
        const uint64_t counts[] = {blas->kind == RL_TRIANGLES ? blas->primitive_count : 0,
                                   blas->kind == RL_BOXES ? blas->primitive_count : 0,
                                   blas->geometry_count,
                                   tree->node_count,
                                   tree->box_nodes,
                                   tree->leaves,
                                   tree->max_depth};
        rl_cell_set_integer(cell, counts[part - TRIANGLES]);
        return;
    }
    const double reals[] = {tree->mean_leaf_depth, fit->root,          fit->all.minimum,
                            fit->all.mean,         fit->boxes.minimum, fit->boxes.mean,
                            fit->leaves.minimum,   fit->leaves.mean};
    rl_cell_set_real(cell, reals[part - MEAN_DEPTH]);
    if (!cell->known)
        rl_cell_set_absent(cell, "empty");
}

static void get(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Blases *table = data;
    const RlCapture *capture = table->scene->capture;
    RlTarget target = {true, table->blases[row]};
    const RlStructure *structure = rl_capture_structure(capture, target);
    switch (part) {
    case INDEX:
        rl_cell_set_index(cell, target.index);
        break;
    case NAME:
        rl_cell_set_text(cell, structure->name);
        break;
    case ADDRESS:
        rl_cell_set_address(cell, structure->build.address);
        break;
    case STATE:
        rl_cell_set_text(cell, rl_object_state_name(capture, target));
        break;
    case INSTANCES:
        rl_cell_set_integer(cell, table->instances ? table->instances[target.index]
                                                   : table->counts->instances[target.index]);
        break;
    case MEMORY:
        rl_cell_set_figure(cell, rl_structure_memory(capture, table->scene, target));
        break;
    case FLAGS:
        rl_cell_set_flags(cell, capture, RL_FLAGS_BUILD, structure->build.flags);
        break;
    default:
        if (rl_tree_source(table->scene, target) != RL_UNKNOWN)
            get_contents(table, target.index, part, cell);
    }
    if (part <= ADDRESS)
        rl_cell_set_link(cell, rl_location_structure(target));
}

static const RlColumn columns[] = {
    {"index", "BLAS", RL_CELL_INDEX, get, INDEX},
    {"name", "Name", RL_CELL_TEXT, get, NAME},
    {"address", "Address", RL_CELL_ADDRESS, get, ADDRESS},
    {"state", "State", RL_CELL_TEXT, get, STATE, "The Summary counts the live ones",
     .after_sources = true},
    {"instances", "Instances", RL_CELL_COUNT, get, INSTANCES},
    {"triangles", "Triangles", RL_CELL_COUNT, get, TRIANGLES},
    {"procedural_primitives", "Procedural", RL_CELL_COUNT, get, PROCEDURAL},
    {"geometries", "Geometries", RL_CELL_COUNT, get, GEOMETRIES},
    {"memory", "Memory", RL_CELL_BYTES, get, MEMORY, .kind = RL_OF_MEMORY},
    {"nodes", "Nodes", RL_CELL_COUNT, get, NODES, .kind = RL_OF_TREE},
    {"box_nodes", "Box nodes", RL_CELL_COUNT, get, BOX_NODES, .kind = RL_OF_TREE},
    {"leaves", "Leaves", RL_CELL_COUNT, get, LEAVES, .kind = RL_OF_TREE},
    {"max_depth", "Max depth", RL_CELL_COUNT, get, MAX_DEPTH, .kind = RL_OF_TREE},
    {"mean_depth", "Mean depth", RL_CELL_RATIO, get, MEAN_DEPTH, .kind = RL_OF_TREE},
    {"root_fit", "Root SAH", RL_CELL_RATIO, get, FIT_ROOT, RL_FIT_TOOLTIP, .kind = RL_OF_TREE},
    {"min_fit", "Min SAH", RL_CELL_RATIO, get, FIT_MINIMUM, RL_FIT_TOOLTIP, .kind = RL_OF_TREE},
    {"mean_fit", "Mean SAH", RL_CELL_RATIO, get, FIT_MEAN, RL_FIT_TOOLTIP, .kind = RL_OF_TREE},
    {"min_box_fit", "Min box SAH", RL_CELL_RATIO, get, BOX_FIT_MINIMUM, RL_FIT_TOOLTIP,
     .kind = RL_OF_TREE},
    {"mean_box_fit", "Mean box SAH", RL_CELL_RATIO, get, BOX_FIT_MEAN, RL_FIT_TOOLTIP,
     .kind = RL_OF_TREE},
    {"min_leaf_fit", "Min leaf SAH", RL_CELL_RATIO, get, LEAF_FIT_MINIMUM, RL_FIT_TOOLTIP,
     .kind = RL_OF_TREE},
    {"mean_leaf_fit", "Mean leaf SAH", RL_CELL_RATIO, get, LEAF_FIT_MEAN, RL_FIT_TOOLTIP,
     .kind = RL_OF_TREE},
    {"build_flags", "Build flags", RL_CELL_FLAGS, get, FLAGS},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    *link = rl_location_structure((RlTarget){true, ((const Blases *)data)->blases[row]});
    return true;
}

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    const Blases *table = data;
    if (row == RL_NONE)
        return kind == RL_OF_TREE ? table->tree_source : table->memory_source;
    RlTarget target = {true, table->blases[row]};
    return kind == RL_OF_TREE
               ? rl_tree_source(table->scene, target)
               : rl_structure_memory(table->scene->capture, table->scene, target).source;
}

static uint32_t find_row(const void *data, const RlLocation *location) {
    const Blases *table = data;
    return rl_find_sorted(table->blases, table->count, location->blas);
}

static void free_table(void *data) {
    Blases *table = data;
    rl_analysis_unref(table->analysis);
    g_free(table->blases);
    g_free(table->instances);
    g_free(table);
}

static bool count_instances(Blases *table, uint32_t tlas_index, GError **error) {
    const RlCapture *capture = table->scene->capture;
    const RlTlas *tlas = capture->tlases[tlas_index];
    table->instances = rl_try_new(uint64_t, capture->blas_count, "a table", error);
    for (uint32_t i = 0; table->instances && i < tlas->instance_count; i++)
        if (rl_instance_state(&tlas->instances[i]) == RL_STATE_ACTIVE)
            table->instances[tlas->instances[i].blas]++;
    return table->instances != NULL;
}

RlTable *rl_table_blases(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                         GError **error) {
    static const RlTableClass class = {columns,   G_N_ELEMENTS(columns), row_link, source, find_row,
                                       free_table};
    const RlStatistics *statistics = rl_statistics_get(analysis, job, error);
    if (!statistics)
        return NULL;
    const RlCapture *capture = rl_analysis_capture(analysis);
    Blases *table = g_new(Blases, 1);
    *table = (Blases){rl_analysis_ref(analysis), rl_analysis_scene(analysis), statistics,
                      .blases = rl_try_new(uint32_t, capture->blas_count, "a table", error)};
    if (table->blases && scope->tlas == RL_NONE)
        table->counts = rl_instance_counts(analysis, job, error);
    if (!table->blases ||
        (scope->tlas == RL_NONE ? !table->counts : !count_instances(table, scope->tlas, error))) {
        free_table(table);
        return NULL;
    }
    for (uint32_t i = 0; i < capture->blas_count; i++) {
        bool listed = table->instances
                          ? table->instances[i] > 0
                          : scope->all_builds || rl_capture_is_live(capture, (RlTarget){true, i});
        if (!listed)
            continue;
        uint32_t row = table->count++;
        table->blases[row] = i;
        table->tree_source = rl_provenance_join(table->tree_source, source(table, row, RL_OF_TREE));
        table->memory_source =
            rl_provenance_join(table->memory_source, source(table, row, RL_OF_MEMORY));
    }
    return rl_table_new(&class, table, table->count,
                        table->instances      ? "This TLAS references no BLAS."
                        : capture->blas_count ? "No BLAS of this capture is live."
                                              : "This capture has no BLAS.");
}

/* The instances of one TLAS, and those of one BLAS in every TLAS. */
#include "analyze/frame/instance-counts.h"
#include "analyze/frame/names.h"
#include "capture/writer/order.h"
#include "present/tables/tables.h"

typedef struct {
    uint32_t tlas, instance;
    uint32_t leaf, leaves; /* Its first leaf in the TLAS's tree, and how many it has. */
} Row;

typedef struct {
    RlAnalysis *analysis;
    const RlScene *scene;
    uint32_t count;
    Row *rows; /* Rising by TLAS, then by instance. */
    RlProvenance tree_source;
} Instances;

enum {
    INDEX,
    NAME,
    TLAS,
    BLAS,
    BLAS_NAME,
    BLAS_ADDRESS,
    STATE,
    TRIANGLES,
    MASK,
    CUSTOM_INDEX,
    HIT_GROUP,
    FLAGS,
    X,
    Y,
    Z,
    TRANSFORM,
    LEAVES,
    NODE_ADDRESS,
};

static void get_blas(const RlCapture *capture, const RlInstance *instance, unsigned part,
                     RlCell *cell) {
    const RlBlas *blas = rl_capture_instance_blas(capture, instance);
    if (part == BLAS_ADDRESS)
        rl_cell_set_address(cell, instance->blas_address);
    else if (!blas)
        rl_cell_set_absent(cell, "missing");
    else if (part == BLAS)
        rl_cell_set_index(cell, instance->blas);
    else if (part == BLAS_NAME)
        rl_cell_set_text(cell, blas->base.name);
    else if (rl_structure_contents_known(&blas->base))
        rl_cell_set_integer(cell, blas->kind == RL_TRIANGLES ? blas->primitive_count : 0);
    if (blas && part != TRIANGLES)
        rl_cell_set_link(cell, rl_location_structure((RlTarget){true, instance->blas}));
}

static void get(const void *data, uint32_t index, unsigned part, RlCell *cell) {
    const Instances *table = data;
    const Row *row = &table->rows[index];
    const RlCapture *capture = table->scene->capture;
    const RlTlas *tlas = capture->tlases[row->tlas];
    const RlTree *tree = table->scene->tlas_trees[row->tlas];
    const RlInstance *instance = &tlas->instances[row->instance];
    switch (part) {
    case INDEX:
        rl_cell_set_index(cell, row->instance);
        rl_cell_set_link(cell, rl_location_instance(row->tlas, row->instance));
        break;
    case NAME:
        rl_cell_set_text(cell, rl_capture_instance_name(capture, tlas, row->instance));
        break;
    case TLAS:
        rl_cell_set_index(cell, row->tlas);
        rl_cell_set_link(cell, rl_location_structure((RlTarget){.index = row->tlas}));
        break;
    case STATE:
        rl_cell_set_text(cell, rl_instance_state_name(rl_instance_state(instance)));
        break;
    case MASK:
        rl_cell_set_integer(cell, instance->mask);
        break;
    case CUSTOM_INDEX:
        rl_cell_set_integer(cell, instance->custom_index);
        break;
    case HIT_GROUP:
        rl_cell_set_integer(cell, instance->hit_group);
        break;
    case FLAGS:
        rl_cell_set_flags(cell, capture, RL_FLAGS_INSTANCE, instance->flags);
        break;
    case X:
    case Y:
    case Z:
        rl_cell_set_real(cell, instance->transform[(part - X) * 4 + 3]);
        break;
    case TRANSFORM:
        rl_cell_set_floats(cell, instance->transform, 12);
        break;
    case LEAVES:
        rl_cell_set_integer(cell, row->leaves);
        break;
    case NODE_ADDRESS:
        rl_cell_set_node_address(cell, tree, row->leaves ? row->leaf : RL_NONE);
        break;
    default:
        get_blas(capture, instance, part, cell);
    }
}

static const RlColumn columns[] = {
    {"index", "Instance", RL_CELL_INDEX, get, INDEX, "Position in the TLAS's instance array"},
    {"name", "Name", RL_CELL_TEXT, get, NAME},
    {"tlas", "TLAS", RL_CELL_INDEX, get, TLAS},
    {"blas", "BLAS", RL_CELL_INDEX, get, BLAS},
    {"blas_name", "BLAS name", RL_CELL_TEXT, get, BLAS_NAME},
    {"blas_address", "BLAS address", RL_CELL_ADDRESS, get, BLAS_ADDRESS},
    {"state", "State", RL_CELL_TEXT, get, STATE},
    {"triangles", "Triangles", RL_CELL_COUNT, get, TRIANGLES},
    {"mask", "Mask", RL_CELL_MASK, get, MASK},
    {"custom_index", "Custom index", RL_CELL_INDEX, get, CUSTOM_INDEX},
    {"hit_group", "Hit group", RL_CELL_INDEX, get, HIT_GROUP},
    {"flags", "Flags", RL_CELL_FLAGS, get, FLAGS},
    {"x", "X", RL_CELL_FLOAT, get, X},
    {"y", "Y", RL_CELL_FLOAT, get, Y},
    {"z", "Z", RL_CELL_FLOAT, get, Z},
    {"transform", "Transform", RL_CELL_FLOATS, get, TRANSFORM, "Object to world, row by row"},
    {"leaves", "Leaves", RL_CELL_COUNT, get, LEAVES, "More than 1 if the driver rebraided it",
     .kind = RL_OF_TREE},
    {"node_address", "Node address", RL_CELL_ADDRESS, get, NODE_ADDRESS},
};

static bool row_link(const void *data, uint32_t index, RlLocation *link) {
    const Row *row = &((const Instances *)data)->rows[index];
    *link = rl_location_instance(row->tlas, row->instance);
    return true;
}

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    const Instances *table = data;
    return row == RL_NONE
               ? table->tree_source
               : rl_tree_source(table->scene, (RlTarget){.index = table->rows[row].tlas});
}

static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    return a->tlas != b->tlas ? RL_ORDER(a->tlas, b->tlas) : RL_ORDER(a->instance, b->instance);
}

static uint32_t find_row(const void *data, const RlLocation *location) {
    const Instances *table = data;
    const Row *row = bsearch(&(Row){location->tlas, location->instance}, table->rows, table->count,
                             sizeof(Row), compare_rows);
    return row ? (uint32_t)(row - table->rows) : RL_NONE;
}

static void free_table(void *data) {
    Instances *table = data;
    rl_analysis_unref(table->analysis);
    g_free(table->rows);
    g_free(table);
}

static bool is_listed(const RlInstance *instance, uint32_t blas) {
    return rl_instance_in_tree(instance) && (blas == RL_NONE || instance->blas == blas);
}

static bool add_rows(Instances *table, uint32_t tlas_index, uint32_t blas, GError **error) {
    const RlTlas *tlas = table->scene->capture->tlases[tlas_index];
    const RlTree *tree = table->scene->tlas_trees[tlas_index];
    g_autofree Row *slots = rl_try_new(Row, tlas->instance_count, "a table", error);
    if (!slots)
        return false;
    for (uint32_t node = 0; node < tree->node_count; node++) {
        if (tree->nodes[node].kind != RL_NODE_INSTANCE)
            continue;
        Row *slot = &slots[tree->items[tree->nodes[node].first].instance];
        if (slot->leaves++ == 0)
            slot->leaf = node;
    }
    uint32_t first = table->count;
    for (uint32_t i = 0; i < tlas->instance_count; i++)
        if (is_listed(&tlas->instances[i], blas))
            table->rows[table->count++] = (Row){tlas_index, i, slots[i].leaf, slots[i].leaves};
    if (table->count > first)
        table->tree_source =
            rl_provenance_join(table->tree_source, source(table, first, RL_OF_TREE));
    return true;
}

static size_t count_rows(const RlCapture *capture, uint32_t first_tlas, uint32_t end_tlas,
                         uint32_t blas, const bool *chosen) {
    size_t count = 0;
    for (uint32_t t = first_tlas; t < end_tlas; t++)
        if (!chosen || chosen[t])
            for (uint32_t i = 0; i < capture->tlases[t]->instance_count; i++)
                count += is_listed(&capture->tlases[t]->instances[i], blas);
    return count;
}

/* `chosen`, which may be NULL, marks the TLASes to list if they have any such instance. */
static RlTable *list_instances(RlAnalysis *analysis, uint32_t first_tlas, uint32_t end_tlas,
                               uint32_t blas, const bool *chosen, const char *empty_text,
                               GError **error) {
    static const RlTableClass class = {columns,   G_N_ELEMENTS(columns), row_link, source, find_row,
                                       free_table};
    const RlCapture *capture = rl_analysis_capture(analysis);
    size_t count = count_rows(capture, first_tlas, end_tlas, blas, chosen);
    if (count == 0)
        count = count_rows(capture, first_tlas, end_tlas, blas, chosen = NULL);

    Instances *table = g_new0(Instances, 1);
    table->analysis = rl_analysis_ref(analysis);
    table->scene = rl_analysis_scene(analysis);
    table->rows = rl_try_new(Row, count, "a table", error);
    bool filled = table->rows != NULL;
    for (uint32_t t = first_tlas; filled && t < end_tlas; t++)
        if (!chosen || chosen[t])
            filled = add_rows(table, t, blas, error);
    if (filled)
        return rl_table_new(&class, table, table->count, empty_text);
    free_table(table);
    return NULL;
}

RlTable *rl_table_instances(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                            GError **error) {
    return list_instances(analysis, scope->tlas, scope->tlas + 1, RL_NONE, NULL,
                          "This TLAS has no instances in its tree.", error);
}

RlTable *rl_table_blas_instances(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                                 GError **error) {
    const RlInstanceCounts *counts = rl_instance_counts(analysis, job, error);
    return counts
               ? list_instances(analysis, 0, rl_analysis_capture(analysis)->tlas_count, scope->blas,
                                counts->in_use, "No TLAS has an instance of this BLAS.", error)
               : NULL;
}

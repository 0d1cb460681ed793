/* The pairs of instances whose boxes overlap most. */
#include "analyze/frame/overlap.h"
#include "present/tables/tables.h"

enum { MAX_PAIRS = 1000 };

typedef struct {
    const RlCapture *capture;
    uint32_t tlas;
    RlOverlap *pairs;
    double root_area;
} Overlaps;

/* A column's part is one of these, plus SECOND for the pair's other instance. */
enum { INSTANCE, NAME, BLAS, SECOND = 4 };

static void get_member(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Overlaps *table = data;
    const RlTlas *tlas = table->capture->tlases[table->tlas];
    uint32_t instance = part & SECOND ? table->pairs[row].second : table->pairs[row].first;
    uint32_t blas = tlas->instances[instance].blas;
    if (part % SECOND == NAME)
        rl_cell_set_text(cell, rl_capture_instance_name(table->capture, tlas, instance));
    else
        rl_cell_set_index(cell, part % SECOND == BLAS ? blas : instance);
    rl_cell_set_link(cell, part % SECOND == BLAS ? rl_location_structure((RlTarget){true, blas})
                                                 : rl_location_instance(table->tlas, instance));
}

static void get_share(const void *data, uint32_t row, unsigned of_scene, RlCell *cell) {
    const Overlaps *table = data;
    const RlOverlap *pair = &table->pairs[row];
    rl_cell_set_real(cell, of_scene ? pair->area / table->root_area : pair->share);
}

static const RlColumn columns[] = {
    {"instance", "Instance", RL_CELL_INDEX, get_member, INSTANCE},
    {"name", "Name", RL_CELL_TEXT, get_member, NAME},
    {"blas", "BLAS", RL_CELL_INDEX, get_member, BLAS},
    {"other_instance", "Other instance", RL_CELL_INDEX, get_member, SECOND + INSTANCE},
    {"other_name", "Other name", RL_CELL_TEXT, get_member, SECOND + NAME},
    {"other_blas", "Other BLAS", RL_CELL_INDEX, get_member, SECOND + BLAS},
    {"overlap_share", "Overlap", RL_CELL_SHARE, get_share, false,
     "The area of the shared box against that of the larger instance's box", .kind = RL_OF_OTHER},
    {"scene_share", "Of the scene", RL_CELL_SHARE, get_share, true,
     "The share of random rays through the TLAS that cross the shared box", .kind = RL_OF_OTHER},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    const Overlaps *table = data;
    *link = rl_location_instance(table->tlas, table->pairs[row].first);
    return true;
}

RlTable *rl_table_overlaps(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                           GError **error) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns), row_link};
    const RlScene *scene = rl_analysis_scene(analysis);
    g_autoptr(RlOverlapIndex) index = rl_overlap_index_new(scene, scope->tlas, job, error);
    GArray *pairs = index ? rl_overlap_worst(index, MAX_PAIRS, job, error) : NULL;
    if (!pairs)
        return NULL;
    RlBox root = RL_BOX_EMPTY;
    for (uint32_t i = 0; i < scene->capture->tlases[scope->tlas]->instance_count; i++)
        rl_box_add_box(&root, &index->boxes[i]);
    uint32_t count = pairs->len;
    Overlaps table = {scene->capture, scope->tlas, (RlOverlap *)g_array_free(pairs, FALSE),
                      rl_box_area(&root)};
    return rl_table_new(&class, analysis, g_memdup2(&table, sizeof table), table.pairs, count,
                        "No two instances of this TLAS overlap.");
}

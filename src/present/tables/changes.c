/* What was added, removed and changed, with the cost of each. */
#include "present/tables/changes.h"

#include "analyze/compare/change-text.h"

typedef struct {
    RlComparison *comparison;
    RlSide linked;
} Changes;

/* A column's part is a side or DIFFERENCE, plus ANY_HITS for those in place of loops. */
enum { DIFFERENCE = RL_SIDES, ANY_HITS = 4 };

static const RlStructureChange *row_of(const void *data, uint32_t row) {
    return rl_comparison_structure(((const Changes *)data)->comparison, row);
}

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    const RlStructureChange *structure = row_of(data, row);
    RlTarget target = {structure->is_blas, structure->indices[((const Changes *)data)->linked]};
    *link = rl_location_structure(target);
    return target.index != RL_NONE;
}

static void get_title(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    g_autofree char *title =
        rl_structure_change_title(((const Changes *)data)->comparison, row_of(data, row));
    rl_cell_print(cell, "%s", title);
    cell->is_link = row_link(data, row, &cell->link);
}

static void get_status(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    g_autofree char *text = rl_structure_change_text(row_of(data, row));
    rl_cell_print(cell, "%s", text);
}

static bool is_absent(const RlStructureChange *structure, unsigned part, RlCell *cell) {
    bool absent = part != DIFFERENCE && structure->indices[part] == RL_NONE;
    if (absent)
        rl_cell_set_absent(cell, "-");
    return absent;
}

static void get_per_ray(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const RlStructureChange *structure = row_of(data, row);
    RlChange change = rl_structure_change_per_ray(((const Changes *)data)->comparison, structure,
                                                  part & ANY_HITS);
    part %= ANY_HITS;
    if (!is_absent(structure, part, cell))
        rl_cell_set_real(cell, part == DIFFERENCE ? rl_change_amount(&change)
                                                  : rl_change_value(&change, (RlSide)part));
}

static void get_memory(const void *data, uint32_t row, unsigned side, RlCell *cell) {
    const RlChange *memory = &row_of(data, row)->memory;
    if (!is_absent(row_of(data, row), side, cell) && memory->sources[side] != RL_UNKNOWN)
        rl_cell_set_integer(cell, (uint64_t)fmin(memory->values[side], 0x1p63));
}

static void get_primitives(const void *data, uint32_t row, unsigned side, RlCell *cell) {
    const RlStructureChange *structure = row_of(data, row);
    if (!is_absent(structure, side, cell) && !structure->contents_unknown[side])
        rl_cell_set_integer(cell, structure->primitives[side]);
}

static void get_instances(const void *data, uint32_t row, unsigned side, RlCell *cell) {
    const RlStructureChange *structure = row_of(data, row);
    if (!is_absent(structure, side, cell) &&
        (structure->is_blas || !structure->contents_unknown[side]))
        rl_cell_set_integer(cell, structure->instances[side]);
}

static const RlColumn columns[] = {
    {"structure", "Structure", RL_CELL_TEXT, get_title},
    {"status", "Status", RL_CELL_TEXT, get_status},
    {"loops_per_ray_change", "Δ loops per ray", RL_CELL_RATIO, get_per_ray, DIFFERENCE,
     "What the old rays spend in it on the new scene, less on the old, for each ray",
     .kind = RL_OF_COUNTERS},
    {"loops_per_ray_before", "Before", RL_CELL_RATIO, get_per_ray, RL_BEFORE, "Loops per ray",
     .kind = RL_OF_COUNTERS},
    {"loops_per_ray_after", "After", RL_CELL_RATIO, get_per_ray, RL_AFTER, "Loops per ray",
     .kind = RL_OF_COUNTERS},
    {"memory_before", "Memory before", RL_CELL_BYTES, get_memory, RL_BEFORE, .kind = RL_OF_MEMORY},
    {"memory_after", "Memory after", RL_CELL_BYTES, get_memory, RL_AFTER, .kind = RL_OF_MEMORY},
    {"any_hit_calls_per_ray_change", "Δ any-hits per ray", RL_CELL_RATIO, get_per_ray,
     ANY_HITS + DIFFERENCE, .kind = RL_OF_COUNTERS},
    {"primitives_before", "Primitives before", RL_CELL_COUNT, get_primitives, RL_BEFORE},
    {"primitives_after", "Primitives after", RL_CELL_COUNT, get_primitives, RL_AFTER},
    {"instances_before", "Instances before", RL_CELL_COUNT, get_instances, RL_BEFORE},
    {"instances_after", "Instances after", RL_CELL_COUNT, get_instances, RL_AFTER},
};

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    return kind == RL_OF_MEMORY ? ((const Changes *)data)->comparison->memory_source : RL_MODELLED;
}

static void clear(void *data) {
    rl_comparison_unref(((Changes *)data)->comparison);
}

RlTable *rl_table_structure_changes(RlComparison *comparison, bool with_unchanged, RlSide linked) {
    static const RlTableClass class = {columns, G_N_ELEMENTS(columns), row_link, source,
                                       .clear = clear};
    Changes changes = {rl_ref(comparison), linked};
    uint32_t left_out = with_unchanged ? 0 : comparison->statuses[RL_STATUS_UNCHANGED];
    return rl_table_new(&class, NULL, g_memdup2(&changes, sizeof changes), NULL,
                        comparison->structure_count - left_out,
                        "No structure was added, removed or changed.");
}

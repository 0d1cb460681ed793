/* What is in a BLAS: its geometries, and its triangles or procedural boxes. */
#include "analyze/frame/fit.h"
#include "present/tables/tables.h"

typedef struct {
    const RlScene *scene;
    uint32_t index;
    const RlBlas *blas;
    uint32_t *starts; /* The row of each geometry's first primitive. */
    uint32_t *leaves; /* For each primitive: its first leaf, or RL_NONE. */
} Contents;

enum {
    GEOMETRY,
    NAME,
    KIND,
    PRIMITIVES,
    VERTICES,
    OPAQUE,
    NO_DUPLICATE,
    PRIMITIVE,
    ACTIVE,
    NODE,
    NODE_ADDRESS,
    AREA,
    FIT,
    CORNER_0,
    CORNER_1,
    CORNER_2,
};

static void get_geometry(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Contents *table = data;
    const RlGeometry *geometry = &table->blas->geometries[row];
    switch (part) {
    case GEOMETRY:
        rl_cell_set_index(cell, row);
        rl_cell_set_link(cell, rl_location_primitive(table->index, row, RL_NONE));
        break;
    case NAME:
        rl_cell_set_text(cell, geometry->name);
        break;
    case KIND:
        rl_cell_set_text(cell, table->blas->kind == RL_BOXES ? "procedural" : "triangles");
        break;
    case PRIMITIVES:
        rl_cell_set_integer(cell, geometry->primitive_count);
        break;
    case VERTICES: /* A driver's tree does not keep the application's vertex buffer. */
        if (!table->blas->base.driver_tree)
            rl_cell_set_integer(cell, geometry->vertex_count);
        break;
    default:
        rl_cell_set_integer(
            cell, (geometry->flags &
                   (part == OPAQUE ? RL_GEOMETRY_OPAQUE : RL_GEOMETRY_NO_DUPLICATE_ANY_HIT)) != 0);
    }
}

static RlLeafItem primitive_at(const Contents *table, uint32_t row) {
    uint32_t geometry = rl_last_at_most(table->starts, table->blas->geometry_count, row);
    return (RlLeafItem){.geometry = geometry, .primitive = row - table->starts[geometry]};
}

static void get_shape(const RlGeometry *geometry, uint32_t primitive, unsigned part, RlCell *cell) {
    RlBox box = rl_geometry_primitive_box(geometry, primitive);
    const float *corners[3] = {box.min, box.max};
    if (part == ACTIVE)
        rl_cell_set_integer(cell, !rl_box_is_empty(&box));
    else if (rl_box_is_empty(&box) ||
             (!geometry->boxes && !rl_geometry_triangle(geometry, primitive, corners)))
        rl_cell_set_absent(cell, "inactive");
    else if (part == AREA)
        rl_cell_set_real(cell, geometry->boxes ? rl_box_area(&box) : rl_triangle_area(corners));
    else if (part == FIT)
        rl_cell_set_real(cell, rl_fit_of_triangle(corners));
    else
        rl_cell_set_floats(cell, corners[part - CORNER_0], 3);
}

static void get_primitive(const void *data, uint32_t row, unsigned part, RlCell *cell) {
    const Contents *table = data;
    RlLeafItem item = primitive_at(table, row);
    if (part < PRIMITIVE) {
        get_geometry(data, item.geometry, part, cell);
    } else if (part == PRIMITIVE) {
        rl_cell_set_index(cell, item.primitive);
        rl_cell_set_link(cell, rl_location_primitive(table->index, item.geometry, item.primitive));
    } else if (part == NODE) {
        rl_cell_set_absent(cell, "none");
        rl_cell_set_index(cell, table->leaves[row]);
    } else if (part == NODE_ADDRESS) {
        rl_cell_set_node_address(cell, table->scene->blas_trees[table->index], table->leaves[row]);
    } else {
        get_shape(&table->blas->geometries[item.geometry], item.primitive, part, cell);
    }
}

static const RlColumn geometry_columns[] = {
    {"index", "Geometry", RL_CELL_INDEX, get_geometry, GEOMETRY},
    {"name", "Name", RL_CELL_TEXT, get_geometry, NAME},
    {"kind", "Kind", RL_CELL_TEXT, get_geometry, KIND},
    {"primitives", "Primitives", RL_CELL_COUNT, get_geometry, PRIMITIVES},
    {"vertices", "Vertices", RL_CELL_COUNT, get_geometry, VERTICES},
    {"opaque", "Opaque", RL_CELL_BOOL, get_geometry, OPAQUE},
    {"no_duplicate_any_hit", "No duplicate any-hit", RL_CELL_BOOL, get_geometry, NO_DUPLICATE},
};

static const RlColumn triangle_columns[] = {
    {"geometry", "Geometry", RL_CELL_INDEX, get_primitive, GEOMETRY},
    {"primitive", "Triangle", RL_CELL_INDEX, get_primitive, PRIMITIVE},
    {"active", "Active", RL_CELL_BOOL, get_primitive, ACTIVE},
    {"opaque", "Opaque", RL_CELL_BOOL, get_primitive, OPAQUE},
    {"area", "Area", RL_CELL_FLOAT, get_primitive, AREA},
    {"fit", "SAH", RL_CELL_RATIO, get_primitive, FIT, RL_FIT_TOOLTIP},
    {"vertex0", "Vertex 0", RL_CELL_FLOATS, get_primitive, CORNER_0},
    {"vertex1", "Vertex 1", RL_CELL_FLOATS, get_primitive, CORNER_1},
    {"vertex2", "Vertex 2", RL_CELL_FLOATS, get_primitive, CORNER_2},
    {"node", "Node", RL_CELL_INDEX, get_primitive, NODE, "The first leaf that holds it",
     .kind = RL_OF_TREE},
    {"node_address", "Node address", RL_CELL_ADDRESS, get_primitive, NODE_ADDRESS},
};

static const RlColumn box_columns[] = {
    {"geometry", "Geometry", RL_CELL_INDEX, get_primitive, GEOMETRY},
    {"primitive", "Procedural box", RL_CELL_INDEX, get_primitive, PRIMITIVE},
    {"active", "Active", RL_CELL_BOOL, get_primitive, ACTIVE},
    {"opaque", "Opaque", RL_CELL_BOOL, get_primitive, OPAQUE},
    {"area", "Surface area", RL_CELL_FLOAT, get_primitive, AREA},
    {"min", "Minimum", RL_CELL_FLOATS, get_primitive, CORNER_0},
    {"max", "Maximum", RL_CELL_FLOATS, get_primitive, CORNER_1},
    {"node", "Node", RL_CELL_INDEX, get_primitive, NODE, "The first leaf that holds it",
     .kind = RL_OF_TREE},
    {"node_address", "Node address", RL_CELL_ADDRESS, get_primitive, NODE_ADDRESS},
};

static bool row_link(const void *data, uint32_t row, RlLocation *link) {
    const Contents *table = data;
    RlLeafItem item = {.geometry = row, .primitive = RL_NONE};
    if (table->starts)
        item = primitive_at(table, row);
    *link = rl_location_primitive(table->index, item.geometry, item.primitive);
    return true;
}

static uint32_t find_row(const void *data, const RlLocation *location) {
    const Contents *table = data;
    if (location->blas != table->index || location->geometry >= table->blas->geometry_count)
        return RL_NONE;
    if (!table->starts)
        return location->geometry;
    return table->starts[location->geometry] +
           (location->primitive == RL_NONE ? 0 : location->primitive);
}

static RlProvenance source(const void *data, uint32_t row, RlFigureKind kind) {
    const Contents *table = data;
    return rl_tree_source(table->scene, (RlTarget){true, table->index});
}

static const char *why_empty(const RlBlas *blas) {
    return blas->base.damaged                  ? "This BLAS is damaged in the file."
           : blas->base.build.unknown_contents ? "The contents of this BLAS were not recorded."
                                               : "This BLAS is empty.";
}

RlTable *rl_table_geometries(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                             GError **error) {
    static const RlTableClass class = {geometry_columns, G_N_ELEMENTS(geometry_columns), row_link,
                                       .find_row = find_row};
    const RlBlas *blas = rl_analysis_capture(analysis)->blases[scope->blas];
    Contents table = {rl_analysis_scene(analysis), scope->blas, blas};
    return rl_table_new(&class, analysis, g_memdup2(&table, sizeof table), NULL,
                        blas->geometries ? blas->geometry_count : 0, why_empty(blas));
}

static void find_leaves(Contents *table, uint32_t rows) {
    const RlTree *tree = table->scene->blas_trees[table->index];
    for (uint32_t row = 0; row < rows; row++)
        table->leaves[row] = RL_NONE;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        const RlNode *node = &tree->nodes[index];
        for (uint32_t i = node->first; node->kind != RL_NODE_BOX && i < node->first + node->count;
             i++)
            table->leaves[table->starts[tree->items[i].geometry] + tree->items[i].primitive] =
                index;
    }
}

RlTable *rl_table_triangles(RlAnalysis *analysis, const RlTableScope *scope, RlJob *job,
                            GError **error) {
    static const RlTableClass classes[] = {
        [RL_TRIANGLES] = {triangle_columns, G_N_ELEMENTS(triangle_columns), row_link, source,
                          find_row},
        [RL_BOXES] = {box_columns, G_N_ELEMENTS(box_columns), row_link, source, find_row},
    };
    const RlBlas *blas = rl_analysis_capture(analysis)->blases[scope->blas];
    uint32_t rows = 0, geometries = blas->geometries ? blas->geometry_count : 0;
    for (uint32_t g = 0; g < geometries; g++)
        rows += blas->geometries[g].primitive_count;
    uint32_t *starts = rl_try_new(uint32_t, (size_t)geometries + rows, "a table", error);
    if (!starts)
        return NULL;
    for (uint32_t g = 1; g < geometries; g++)
        starts[g] = starts[g - 1] + blas->geometries[g - 1].primitive_count;
    Contents table = {rl_analysis_scene(analysis), scope->blas, blas, starts, starts + geometries};
    find_leaves(&table, rows);
    return rl_table_new(&classes[blas->kind], analysis, g_memdup2(&table, sizeof table), starts,
                        rows, why_empty(blas));
}

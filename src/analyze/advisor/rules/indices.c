/* The rule about the vertices that triangles name. */
#include "analyze/advisor/rules/rules.h"
#include "base/text.h"

/* The triangles of one geometry that have one fault. */
typedef struct {
    uint32_t count, first;
    uint32_t first_index, highest_index; /* As the program gave them. */
} Triangles;

static void add_triangle(Triangles *triangles, uint32_t triangle, uint32_t index) {
    if (triangles->count++ == 0) {
        triangles->first = triangle;
        triangles->first_index = index;
    }
    triangles->highest_index = MAX(triangles->highest_index, index);
}

static uint32_t highest_stored_index(const RlGeometry *geometry, uint32_t triangle) {
    if (!geometry->indices)
        return triangle * 3 + 2;
    const uint32_t *corners = geometry->indices + (size_t)triangle * 3;
    return MAX(MAX(corners[0], corners[1]), corners[2]);
}

static char *describe_past_limit(const RlCapture *capture, const RlGeometry *geometry,
                                 const Triangles *triangles) {
    const RlVertexRange *range = &geometry->range;
    uint64_t first = range->first_vertex;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %u", geometry->indices ? "has index" : "ends at vertex",
                    triangles->first_index);
    if (first)
        g_string_append_printf(text, ", and firstVertex is %u. That is vertex %" G_GUINT64_FORMAT,
                               range->first_vertex, first + triangles->first_index);
    bool directx = rl_capture_is_directx(capture);
    g_string_append_printf(
        text, ", but %s is %" G_GUINT64_FORMAT ". It must be at least %" G_GUINT64_FORMAT ".",
        directx ? "VertexCount" : "maxVertex", (uint64_t)range->max_vertex + directx,
        first + triangles->highest_index + directx);
    return g_string_free(text, FALSE);
}

static char *describe_past_vertices(const RlGeometry *geometry, const Triangles *triangles) {
    uint32_t index = triangles->first_index;
    if (geometry->range.known)
        return g_strdup_printf("has index %u, which is past the end of the vertex buffer.", index);
    /* Recordings without a range hold these in place of the program's index. */
    if (index == UINT32_MAX || index == UINT16_MAX)
        return g_strdup("has an index past the last vertex.");
    return g_strdup_printf("names vertex %u, and there are %u.", index, geometry->vertex_count);
}

/* Takes `cause`, which is about the first of the triangles. */
static void report(const RlCapture *capture, RlFinding *finding, uint32_t blas, uint32_t geometry,
                   const Triangles *triangles, char *cause) {
    g_autofree char *counted = rl_text_counted(triangles->count, "triangle", "triangles");
    rl_finding_add(finding, capture, rl_location_primitive(blas, geometry, triangles->first),
                   triangles->count, "%s of geometry %u. Triangle %u %s", counted, geometry,
                   triangles->first, cause);
    g_free(cause);
}

static void check_geometry(const RlCapture *capture, RlFinding *finding, uint32_t blas,
                           uint32_t index) {
    const RlGeometry *geometry = &capture->blases[blas]->geometries[index];
    const RlVertexRange *range = &geometry->range;
    if (!geometry->indices && !range->known)
        return;
    uint32_t read = geometry->primitive_count - MIN(range->unread, geometry->primitive_count);
    Triangles past_limit = {0}, past_vertices = {0};
    Triangles unread = {geometry->primitive_count - read, read};
    for (uint32_t p = 0; p < read; p++) {
        uint32_t stored = highest_stored_index(geometry, p), given = stored + range->index_base;
        if (range->known && (uint64_t)range->first_vertex + given > range->max_vertex)
            add_triangle(&past_limit, p, given);
        else if (stored >= geometry->vertex_count)
            add_triangle(&past_vertices, p, given);
    }
    if (past_limit.count)
        report(capture, finding, blas, index, &past_limit,
               describe_past_limit(capture, geometry, &past_limit));
    if (past_vertices.count)
        report(capture, finding, blas, index, &past_vertices,
               describe_past_vertices(geometry, &past_vertices));
    if (unread.count)
        report(capture, finding, blas, index, &unread,
               g_strdup_printf("is past the end of the %s buffer.",
                               geometry->indices ? "index" : "vertex"));
}

bool rl_rule_indices(RlRuleContext *context, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < context->capture->blas_count; i++) {
        const RlBlas *blas = context->capture->blases[i];
        for (uint32_t g = 0;
             blas->geometries && blas->kind == RL_TRIANGLES && g < blas->geometry_count; g++)
            check_geometry(context->capture, finding, i, g);
    }
    return true;
}

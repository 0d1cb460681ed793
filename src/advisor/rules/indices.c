/* The rule about the vertices that triangles name. */
#include "advisor/rules/rules.h"
#include "base/text.h"

static void check_geometry_indices(const RlInquiry *inquiry, RlFinding *finding, uint32_t blas,
                                   uint32_t index) {
    const RlGeometry *geometry = &inquiry->capture->blases[blas]->geometries[index];
    uint32_t count = 0, first = 0, first_index = 0;
    for (uint32_t p = geometry->indices ? geometry->primitive_count : 0; p-- > 0;) {
        const uint32_t *corners = geometry->indices + (size_t)p * 3;
        uint32_t highest = MAX(MAX(corners[0], corners[1]), corners[2]);
        if (highest >= geometry->vertex_count) {
            count++;
            first = p;
            first_index = highest;
        }
    }
    g_autofree char *triangles = count ? rl_text_counted(count, "triangle", "triangles") : NULL;
    if (count)
        rl_finding_add(finding, inquiry->capture, rl_location_primitive(blas, index, first), count,
                       "%s of geometry %u. Triangle %u names vertex %u, and there are %u.",
                       triangles, index, first, first_index, geometry->vertex_count);
}

bool rl_rule_indices(RlInquiry *inquiry, RlFinding *finding, GError **error) {
    for (uint32_t i = 0; i < inquiry->capture->blas_count; i++) {
        const RlBlas *blas = inquiry->capture->blases[i];
        for (uint32_t g = 0; blas->geometries && g < blas->geometry_count; g++)
            check_geometry_indices(inquiry, finding, i, g);
    }
    return true;
}

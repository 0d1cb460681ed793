/* The tree's boxes and the instances' axes. There are thousands, and the scene must be able to
 * hide them, so they are rasterized here against the depths of the picture and not by cairo. */
#include "present/render/shading.h"

#include "analyze/frame/camera/vector.h"
#include "base/vector.h"

enum { BOX32, BOX16, ORIENTED, TRIANGLES, PROCEDURAL, INSTANCE, OWN_BOX, TYPE_COUNT };
enum { LISTED_DEPTHS = 6 };

#define SMALLEST_PIXELS 2.0F /* A box smaller than this is not drawn, nor any below it. */

static const struct {
    const char *label;
    uint32_t color;
} types[TYPE_COUNT] = {
    [BOX32] = {"Box node", RL_RGB(0x22B8F0U)},
    [BOX16] = {"Box16 node", RL_RGB(0x7C7CFFU)},
    [ORIENTED] = {"Oriented box node", RL_RGB(0x18C9A0U)},
    [TRIANGLES] = {"Triangle leaf", RL_RGB(0x6FD12BU)},
    [PROCEDURAL] = {"Procedural leaf", RL_RGB(0xE8D020U)},
    [INSTANCE] = {"Instance leaf", RL_RGB(0xF0489CU)},
    [OWN_BOX] = {"Instance's own box", RL_RGB(0xFF7A1AU)},
};

typedef struct {
    const RlProjection *projection;
    const RlView *view;
    const RlTree *tree;
    const float *depths;
    RlImage *image;
    uint32_t boxes, instances; /* Drawn so far. */
    uint32_t deepest;
    bool seen[TYPE_COUNT];
} Canvas;

static void plot(const Canvas *c, int x, int y, float depth, uint32_t color, float cover) {
    if (x < 0 || y < 0 || x >= (int)c->image->width || y >= (int)c->image->height)
        return;
    size_t at = (size_t)y * c->image->width + (size_t)x;
    const RlProjection *p = c->projection;
    float slack = 4 * p->pixel * (p->orthographic ? 1 : depth);
    float alpha = depth - slack <= c->depths[at] ? 0.9F : 0.12F;
    c->image->pixels[at] = rl_color_mix(c->image->pixels[at], color, cover * alpha);
}

/* Steps along the longer axis, sharing each step between the two pixels that it falls between. */
static void draw_line(const Canvas *c, const float from[3], const float to[3], uint32_t color) {
    float ends[2][3];
    if (!rl_projection_segment(c->projection, from, to, ends))
        return;
    bool linear = c->projection->orthographic; /* Else it is 1 / depth that is. */
    int along = fabsf(ends[1][0] - ends[0][0]) >= fabsf(ends[1][1] - ends[0][1]) ? 0 : 1;
    int first = ends[0][along] <= ends[1][along] ? 0 : 1;
    const float *a = ends[first], *b = ends[1 - first];
    float length = b[along] - a[along];
    float za = linear ? a[2] : 1 / a[2], zb = linear ? b[2] : 1 / b[2];
    for (int major = (int)(a[along] + 0.5F); length > 0 && (float)major + 0.5F <= b[along];
         major++) {
        float share = rl_saturate(((float)major + 0.5F - a[along]) / length);
        float across = glm_lerp(a[1 - along], b[1 - along], share) - 0.5F;
        float z = glm_lerp(za, zb, share), depth = linear ? z : 1 / z, below = floorf(across);
        for (int side = 0; side < 2; side++) {
            int minor = (int)below + side;
            plot(c, along ? minor : major, along ? major : minor, depth, color,
                 side ? across - below : 1 - (across - below));
        }
    }
}

static unsigned type_of(const RlTree *tree, uint32_t node) {
    switch (tree->nodes[node].kind) {
    case RL_NODE_TRIANGLES:
        return TRIANGLES;
    case RL_NODE_PROCEDURAL:
        return PROCEDURAL;
    case RL_NODE_INSTANCE:
        return INSTANCE;
    default:
        if (tree->nodes[node].rotation)
            return ORIENTED;
        return tree->stored_types && tree->stored_types[node] == RL_STORED_BOX16 ? BOX16 : BOX32;
    }
}

static uint32_t depth_color(uint32_t depth) {
    static const uint32_t colors[LISTED_DEPTHS] = {0xF0504F, 0xF59E1B, 0x8CCB1E,
                                                   0x18C9A0, 0x3D9BFF, 0xC868F0};
    return RL_RGB(colors[(depth - 1) % LISTED_DEPTHS]);
}

static void draw_edges(const Canvas *c, float corners[8][3], uint32_t color) {
    for (size_t edge = 0; edge < G_N_ELEMENTS(rl_box_edges); edge++)
        draw_line(c, corners[rl_box_edges[edge][0]], corners[rl_box_edges[edge][1]], color);
}

static void draw_box(Canvas *c, uint32_t node, uint32_t depth) {
    float corners[8][3];
    for (unsigned corner = 0; corner < 8; corner++)
        rl_tree_node_corner(c->tree, node, corner, corners[corner]);
    unsigned type = type_of(c->tree, node);
    uint32_t color = c->view->style.boxes_by_depth ? depth_color(depth) : types[type].color;
    draw_edges(c, corners, color);
    c->seen[type] = true;
    c->deepest = depth;
    c->boxes++;
}

static void draw_own_box(Canvas *c, const RlInstance *instance) {
    const RlBlas *blas = rl_capture_instance_blas(c->view->viewed->capture, instance);
    if (!blas || rl_box_is_empty(&blas->base.bounds))
        return;
    float corners[8][3];
    for (unsigned corner = 0; corner < 8; corner++) {
        rl_box_corner(&blas->base.bounds, corner, corners[corner]);
        rl_transform_point(instance->transform, corners[corner], corners[corner]);
    }
    draw_edges(c, corners, types[OWN_BOX].color);
    c->seen[OWN_BOX] = true;
}

static void draw_axes(const Canvas *c, const RlNode *node, const float m[12]) {
    vec3s origin = {{m[3], m[7], m[11]}};
    float length = (float)rl_box_diagonal(&node->box) * 0.4F;
    for (int axis = 0; axis < 3; axis++) {
        vec3s direction = rl_vec3_unit((vec3s){{m[axis], m[4 + axis], m[8 + axis]}});
        vec3s tip = rl_vec3_along(origin, direction, length);
        draw_line(c, origin.raw, tip.raw, rl_axis_colors[axis]);
    }
}

static bool marks_instances(const Canvas *c) {
    const RlViewStyle *style = &c->view->style;
    return (style->instance_axes || style->instance_boxes) && c->view->viewed->tlas &&
           c->instances < RL_MAX_DRAWN_BOXES;
}

static void mark_instance(Canvas *c, const RlNode *leaf) {
    const RlInstance *instance =
        &c->view->viewed->tlas->instances[c->tree->items[leaf->first].instance];
    if (c->view->style.instance_boxes)
        draw_own_box(c, instance);
    if (c->view->style.instance_axes)
        draw_axes(c, leaf, instance->transform);
    c->instances++;
}

/* Judged by the sphere around its box. */
static bool is_in_sight(const Canvas *c, uint32_t node) {
    const RlProjection *p = c->projection;
    const RlNode *stored = &c->tree->nodes[node];
    RlBox box = rl_viewed_structure_node_bounds(c->view->viewed, node);
    if (rl_box_is_empty(&box) || rl_node_bit(rl_node_bits(c->view->hidden), node))
        return false;
    if (stored->kind == RL_NODE_INSTANCE) {
        const RlTlas *tlas = c->view->viewed->tlas;
        uint32_t instance = c->tree->items[stored->first].instance;
        uint8_t masked_out = c->view->style.masked_out;
        if (!tlas || instance >= tlas->instance_count ||
            (masked_out && !(tlas->instances[instance].mask & ~masked_out)))
            return false;
    }
    vec3s low = rl_vec3(box.min), high = rl_vec3(box.max);
    vec3s offset = glms_vec3_sub(glms_vec3_center(low, high), rl_vec3(p->eye));
    float radius = glms_vec3_distance(low, high) / 2;
    float reach = p->orthographic ? 1 : glms_vec3_dot(offset, rl_vec3(p->forward)) + radius;
    float pixel = p->pixel * reach;
    return reach > 0 && 2 * radius >= SMALLEST_PIXELS * pixel &&
           fabsf(glms_vec3_dot(offset, rl_vec3(p->right))) - radius <= pixel * p->width / 2 &&
           fabsf(glms_vec3_dot(offset, rl_vec3(p->up))) - radius <= pixel * p->height / 2;
}

/* Draws one level of the tree, and lists the next. */
static bool draw_level(Canvas *c, const RlVector *level, uint32_t depth, RlVector *next,
                       GError **error) {
    const RlViewStyle *style = &c->view->style;
    bool wanted = style->boxes && depth >= style->first_depth &&
                  (style->last_depth == 0 || depth <= style->last_depth);
    for (size_t i = 0; i < level->count; i++) {
        uint32_t index = ((const uint32_t *)level->items)[i];
        const RlNode *node = &c->tree->nodes[index];
        if (!is_in_sight(c, index))
            continue;
        if (wanted && c->boxes < RL_MAX_DRAWN_BOXES)
            draw_box(c, index, depth);
        if (node->kind == RL_NODE_INSTANCE && marks_instances(c))
            mark_instance(c, node);
        for (uint32_t child = node->first;
             node->kind == RL_NODE_BOX && child < node->first + node->count; child++)
            if (!rl_vector_append(next, &child, 1, error))
                return false;
    }
    return true;
}

static bool wants_level(const Canvas *c, uint32_t depth) {
    const RlViewStyle *style = &c->view->style;
    return (style->boxes && c->boxes < RL_MAX_DRAWN_BOXES &&
            (style->last_depth == 0 || depth <= style->last_depth)) ||
           marks_instances(c);
}

static void explain(const Canvas *c, RlLegend *legend) {
    const RlViewStyle *style = &c->view->style;
    for (unsigned type = 0; type < TYPE_COUNT; type++)
        if (c->seen[type] && (type == OWN_BOX || !style->boxes_by_depth))
            rl_legend_add(legend, types[type].color, types[type].label);
    uint32_t first = MAX(style->first_depth, 1);
    for (uint32_t depth = first;
         style->boxes_by_depth && depth <= c->deepest && depth < first + LISTED_DEPTHS; depth++) {
        char label[48];
        if (depth + LISTED_DEPTHS <= c->deepest)
            g_snprintf(label, sizeof label, "Boxes at depth %u, %u…", depth, depth + LISTED_DEPTHS);
        else
            g_snprintf(label, sizeof label, "Boxes at depth %u", depth);
        rl_legend_add(legend, depth_color(depth), label);
    }
    if (c->boxes == RL_MAX_DRAWN_BOXES || c->instances == RL_MAX_DRAWN_BOXES)
        g_snprintf(legend->note, sizeof legend->note, "Only the first %s %s are drawn",
                   rl_text_count(RL_MAX_DRAWN_BOXES).text,
                   c->boxes == RL_MAX_DRAWN_BOXES ? "boxes" : "instances");
}

bool rl_draw_tree_lines(const RlShader *shader, const float *depths, RlFrame *frame, RlJob *job,
                        GError **error) {
    Canvas canvas = {&shader->projection, shader->view, shader->view->viewed->tree, depths,
                     frame->image};
    g_auto(RlVector) level = RL_VECTOR(uint32_t, "the tree's boxes");
    if (!rl_vector_extend(&level, MIN(canvas.tree->node_count, 1), error)) /* The root. */
        return false;
    for (uint32_t depth = 1; level.count > 0 && wants_level(&canvas, depth); depth++) {
        g_auto(RlVector) drawn = level;
        level = RL_VECTOR(uint32_t, drawn.what);
        if (!rl_job_check(job, error) || !draw_level(&canvas, &drawn, depth, &level, error))
            return false;
    }
    explain(&canvas, &frame->legend);
    return true;
}

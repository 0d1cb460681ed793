#include "present/render/overlay.h"

const uint8_t rl_box_edges[12][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3},
                                     {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}};
const uint32_t rl_axis_colors[3] = {RL_RGB(0xF0504FU), RL_RGB(0x62C040U), RL_RGB(0x4A90F5U)};

/* Strokes the path over a dark halo, which keeps it visible on any colour. */
static void stroke_haloed(cairo_t *cr, uint32_t color, double width, double alpha) {
    width = width > 0 ? width : 1.5;
    cairo_set_line_width(cr, width + 1.5);
    cairo_set_source_rgba(cr, 0, 0, 0, 0.4 * alpha);
    cairo_stroke_preserve(cr);
    cairo_set_line_width(cr, width);
    rl_cairo_set_color(cr, color, alpha);
    cairo_stroke(cr);
}

static bool add_line(cairo_t *cr, const RlProjection *projection, const float from[3],
                     const float to[3], float ends[2][3]) {
    if (!rl_projection_segment(projection, from, to, ends))
        return false;
    cairo_move_to(cr, ends[0][0], ends[0][1]);
    cairo_line_to(cr, ends[1][0], ends[1][1]);
    return true;
}

static void draw_tip(cairo_t *cr, const RlProjection *projection, const RlOverlaySegment *segment,
                     const float start[3]) {
    float tip[3];
    if (segment->tip == RL_TIP_NONE || !rl_projection_point(projection, segment->to, tip) ||
        tip[0] < 0 || tip[1] < 0 || tip[0] > projection->width || tip[1] > projection->height)
        return;
    if (segment->tip == RL_TIP_DOT) {
        cairo_arc(cr, tip[0], tip[1], 2, 0, 2 * G_PI);
        stroke_haloed(cr, segment->color, 4, 1);
        return;
    }
    double back = atan2f(start[1] - tip[1], start[0] - tip[0]);
    cairo_move_to(cr, tip[0] + 10 * cos(back - 0.4), tip[1] + 10 * sin(back - 0.4));
    cairo_line_to(cr, tip[0], tip[1]);
    cairo_line_to(cr, tip[0] + 10 * cos(back + 0.4), tip[1] + 10 * sin(back + 0.4));
    stroke_haloed(cr, segment->color, segment->width, 1);
}

void rl_overlay_draw_segments(cairo_t *cr, const RlProjection *projection,
                              const RlOverlaySegment *segments, size_t count) {
    static const double dashes[] = {6, 5};
    cairo_save(cr);
    for (size_t i = 0; i < count; i++) {
        float ends[2][3];
        if (!add_line(cr, projection, segments[i].from, segments[i].to, ends))
            continue;
        cairo_set_dash(cr, dashes, segments[i].dashed ? 2 : 0, 0);
        stroke_haloed(cr, segments[i].color, segments[i].width, 1);
        cairo_set_dash(cr, NULL, 0, 0);
        draw_tip(cr, projection, &segments[i], ends[0]);
    }
    cairo_restore(cr);
}

void rl_overlay_draw_boxes(cairo_t *cr, const RlProjection *projection, const RlOverlayBox *boxes,
                           size_t count) {
    cairo_save(cr);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_FAST); /* The window draws these on its main thread. */
    for (size_t i = 0; i < count; i++) {
        float ends[2][3];
        for (size_t edge = 0; edge < G_N_ELEMENTS(rl_box_edges); edge++)
            add_line(cr, projection, boxes[i].corners[rl_box_edges[edge][0]],
                     boxes[i].corners[rl_box_edges[edge][1]], ends);
        stroke_haloed(cr, boxes[i].color, boxes[i].width, boxes[i].faint ? 0.4 : 1);
    }
    cairo_restore(cr);
}

static void draw_gizmo_axis(cairo_t *cr, const RlProjection *projection, int axis) {
    const double reach = 26;
    double x = projection->right[axis] * reach, y = -projection->up[axis] * reach;
    rl_cairo_set_color(cr, rl_axis_colors[axis], 1);
    cairo_move_to(cr, 0, 0);
    cairo_line_to(cr, x, y);
    cairo_stroke(cr);
    cairo_arc(cr, x, y, 8, 0, 2 * G_PI);
    cairo_fill(cr);

    const char letter[] = {(char)('X' + axis), '\0'};
    cairo_text_extents_t size;
    cairo_text_extents(cr, letter, &size);
    cairo_set_source_rgb(cr, 0.05, 0.05, 0.07);
    cairo_move_to(cr, x - size.width / 2 - size.x_bearing, y + size.height / 2);
    cairo_show_text(cr, letter);
    cairo_new_path(cr);
}

static void draw_gizmo(cairo_t *cr, const RlProjection *projection) {
    int far_to_near[3] = {0, 1, 2};
    for (int i = 0; i < 2; i++)
        for (int k = i + 1; k < 3; k++)
            if (projection->forward[far_to_near[k]] > projection->forward[far_to_near[i]]) {
                int farther = far_to_near[k];
                far_to_near[k] = far_to_near[i];
                far_to_near[i] = farther;
            }
    cairo_save(cr);
    cairo_translate(cr, projection->width - 46, projection->height - 46);
    cairo_select_font_face(cr, "Sans", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
    cairo_set_font_size(cr, 10);
    cairo_set_line_width(cr, 2);
    for (int i = 0; i < 3; i++)
        draw_gizmo_axis(cr, projection, far_to_near[i]);
    cairo_restore(cr);
}

void rl_overlay_draw(cairo_t *cr, const RlProjection *projection, const GArray *boxes,
                     const GArray *segments) {
    rl_overlay_draw_boxes(cr, projection, (const void *)boxes->data, boxes->len);
    rl_overlay_draw_segments(cr, projection, (const void *)segments->data, segments->len);
    draw_gizmo(cr, projection);
}

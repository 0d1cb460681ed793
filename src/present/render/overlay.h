/* Lines drawn over the 3D view by cairo. They are never hidden by the scene, and changing them
 * needs no new tracing. */
#pragma once

#include "analyze/frame/camera/camera.h"
#include "present/render/color.h"

typedef enum { RL_TIP_NONE, RL_TIP_DOT, RL_TIP_ARROW } RlTip;

typedef struct {
    float from[3], to[3];
    uint32_t color;
    float width; /* In pixels; 0 is 1.5. */
    bool dashed;
    RlTip tip; /* At `to`. */
} RlOverlaySegment;

typedef struct {
    float corners[8][3]; /* Numbered as by rl_box_corner. */
    uint32_t color;
    float width; /* In pixels; 0 is 1.5. */
    bool faint;
    const char *tree; /* For the legend, if it is a node's: see rl_tree_caption. */
} RlOverlayBox;

/* The corners that the twelve edges of a box join. */
extern const uint8_t rl_box_edges[12][2];
extern const uint32_t rl_axis_colors[3];

void rl_overlay_draw_segments(cairo_t *cr, const RlProjection *projection,
                              const RlOverlaySegment *segments, size_t count);
void rl_overlay_draw_boxes(cairo_t *cr, const RlProjection *projection, const RlOverlayBox *boxes,
                           size_t count);
/* Both, from arrays, and the scene's axes in the bottom right corner. */
void rl_overlay_draw(cairo_t *cr, const RlProjection *projection, const GArray *boxes,
                     const GArray *segments);

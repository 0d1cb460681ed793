/* A dispatch laid out as a picture: one slice of a 3D one, or a 1D one folded to a rectangle. */
#pragma once

#include "core/model/dispatch.h"

typedef enum { RL_PLANE_XY, RL_PLANE_XZ, RL_PLANE_YZ } RlPlane;

typedef struct {
    uint32_t width, height; /* Of the picture; 0 in a dispatch with no launches. */
    uint32_t slice, slices;
    bool folded;
    uint32_t launches;
    uint32_t x_stride, y_stride, slice_stride;
} RlLayout;

/* `slice` is clamped. A 1D dispatch is folded to `fold_width`, or with 0 to about 16:9. */
RlLayout rl_layout(const RlDispatch *dispatch, RlPlane plane, uint32_t slice, uint32_t fold_width);

/* RL_NONE outside the picture, or past the end of a folded dispatch. */
static inline uint32_t rl_layout_launch(const RlLayout *layout, uint32_t x, uint32_t y) {
    if (x >= layout->width || y >= layout->height)
        return RL_NONE;
    uint32_t launch =
        x * layout->x_stride + y * layout->y_stride + layout->slice * layout->slice_stride;
    return launch < layout->launches ? launch : RL_NONE;
}

/* Where a launch is drawn. Returns the slice that holds it. */
uint32_t rl_layout_position(const RlLayout *layout, uint32_t launch, uint32_t *x, uint32_t *y);

/* A rectangle of a picture. Wherever one is asked for, NULL means the whole dispatch. */
typedef struct {
    RlLayout layout;
    uint32_t x, y, width, height;
} RlRegion;

bool rl_region_contains(const RlRegion *region, uint32_t launch);

/* Its launch indices, rising. Free them with g_free. */
uint32_t *rl_region_launches(const RlRegion *region, uint32_t *count, GError **error);

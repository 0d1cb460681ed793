/* Opaque colours as 0xFFRRGGBB, and colour maps. */
#pragma once

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>

#define RL_RGB(hex) (0xFF000000U | (hex))
/* In a heat map. No colour map has either, not even the grey one. */
#define RL_COLOR_NO_RAY RL_RGB(0x66513DU)
#define RL_COLOR_NO_HIT RL_RGB(0x0B2530U)
#define RL_COLOR_SELECTION RL_RGB(0xFFB020U)

/* From 0 to 1; NaN gives 0. */
static inline float rl_saturate(float value) {
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/* Channel 0 is red. */
static inline float rl_color_channel(uint32_t color, int channel) {
    return (float)(color >> (16 - 8 * channel) & 0xFF) * (1.0F / 255);
}

static inline uint32_t rl_color_pack(float red, float green, float blue) {
    return RL_RGB((uint32_t)(rl_saturate(red) * 255 + 0.5F) << 16 |
                  (uint32_t)(rl_saturate(green) * 255 + 0.5F) << 8 |
                  (uint32_t)(rl_saturate(blue) * 255 + 0.5F));
}

/* `share` is that of `to`. Red and blue are blended in one multiplication. */
static inline uint32_t rl_color_mix(uint32_t from, uint32_t to, float share) {
    uint32_t b = (uint32_t)(rl_saturate(share) * 256), a = 256 - b;
    uint32_t red_blue = ((from & 0xFF00FF) * a + (to & 0xFF00FF) * b) >> 8;
    uint32_t green = ((from & 0xFF00) * a + (to & 0xFF00) * b) >> 8;
    return RL_RGB((red_blue & 0xFF00FF) | (green & 0xFF00));
}

/* A colour that tells an instance, a BLAS or a geometry from its neighbours in number. */
uint32_t rl_color_of_index(uint32_t index);

void rl_cairo_set_color(cairo_t *cr, uint32_t color, double alpha);

typedef enum {
    RL_COLORMAP_VIRIDIS,
    RL_COLORMAP_PLASMA,
    RL_COLORMAP_TEMPERATURE,
    RL_COLORMAP_SPECTRUM,
    RL_COLORMAP_GREY,
    RL_COLORMAP_COUNT,                         /* Of those that a user chooses from. */
    RL_COLORMAP_DIVERGING = RL_COLORMAP_COUNT, /* For differences: blue, near white, red. */
} RlColormap;

const char *rl_colormap_name(RlColormap colormap);  /* "viridis" */
const char *rl_colormap_title(RlColormap colormap); /* "Viridis" */
/* Ignores letter case. */
bool rl_colormap_from_name(const char *name, RlColormap *colormap);
/* `position` is clamped to 0 to 1. */
uint32_t rl_colormap_color(RlColormap colormap, float position);

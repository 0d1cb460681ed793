#include "present/render/color.h"

#include <glib.h>
#include <math.h>

enum { STOPS = 9 };

/* Viridis and plasma are sampled from the maps by Nathaniel Smith and Stefan van der Walt (CC0). */
static const struct {
    const char *name, *title;
    uint32_t stops[STOPS];
} colormaps[] = {
    {"viridis",
     "Viridis",
     {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725}},
    {"plasma",
     "Plasma",
     {0x0D0887, 0x4C02A1, 0x7E03A8, 0xAA2395, 0xCC4778, 0xE66C5C, 0xF89540, 0xFDC527, 0xF0F921}},
    {"temperature",
     "Temperature",
     {0x101C6B, 0x1A4FD0, 0x1795E8, 0x1CC7B8, 0x45D352, 0xBCE02A, 0xFBC51C, 0xF77B14, 0xD91616}},
    {"spectrum",
     "Spectrum",
     {0x6A00C8, 0x2A20FF, 0x0090FF, 0x00E8E8, 0x00E040, 0x98F000, 0xFFF000, 0xFF8800, 0xFF0000}},
    {"grey",
     "Grey",
     {0x000000, 0x202020, 0x404040, 0x606060, 0x808080, 0xA0A0A0, 0xC0C0C0, 0xE0E0E0, 0xFFFFFF}},
    {"diverging",
     "Diverging",
     {0x14468C, 0x2F74B8, 0x6BA6D6, 0xB5D3EA, 0xF2F2F0, 0xF5C4AC, 0xE88A6A, 0xCC4A3A, 0x93141E}},
};

const char *rl_colormap_name(RlColormap colormap) {
    return colormaps[colormap].name;
}

const char *rl_colormap_title(RlColormap colormap) {
    return colormaps[colormap].title;
}

bool rl_colormap_from_name(const char *name, RlColormap *colormap) {
    if (g_ascii_strcasecmp(name, "gray") == 0)
        name = "grey";
    for (unsigned i = 0; i < RL_COLORMAP_COUNT; i++)
        if (g_ascii_strcasecmp(name, colormaps[i].name) == 0) {
            *colormap = (RlColormap)i;
            return true;
        }
    return false;
}

uint32_t rl_colormap_color(RlColormap colormap, float position) {
    float scaled = rl_saturate(position) * (STOPS - 1);
    int stop = MIN((int)scaled, STOPS - 2);
    const uint32_t *stops = colormaps[colormap].stops;
    return rl_color_mix(stops[stop], stops[stop + 1], scaled - (float)stop);
}

uint32_t rl_color_of_index(uint32_t index) {
    /* Steps of the golden ratio keep the hues of near numbers far apart. */
    float hue = (float)((index * 0x9E3779B9U + 0x94000000U) >> 8) * 0x1p-24F * 6;
    float saturation = 0.62F - 0.11F * (float)(index % 3);
    float value = 0.98F - 0.07F * (float)(index / 3 % 3);
    const float pure[3] = {fabsf(hue - 3) - 1, 2 - fabsf(hue - 2), 2 - fabsf(hue - 4)};
    float rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = value * (1 - saturation * (1 - rl_saturate(pure[i])));
    return rl_color_pack(rgb[0], rgb[1], rgb[2]);
}

void rl_cairo_set_color(cairo_t *cr, uint32_t color, double alpha) {
    cairo_set_source_rgba(cr, rl_color_channel(color, 0), rl_color_channel(color, 1),
                          rl_color_channel(color, 2), alpha);
}

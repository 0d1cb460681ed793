/* What the colours of a picture mean. A legend is a plain value, and is drawn the same way in the
 * window and in a saved picture. */
#pragma once

#include "analyze/frame/distribution.h"
#include "present/render/color.h"
#include "present/render/image.h"

#define RL_LEGEND_ENTRIES 12U

/* The values at the two ends of a colour map. */
typedef struct {
    bool fixed; /* False asks for an automatic range. */
    double low, high;
} RlValueRange;

typedef enum {
    RL_LEGEND_ENTRIES_ONLY,
    RL_LEGEND_RAMP,
    RL_LEGEND_INDICES, /* A strip of rl_color_of_index: too many things to list. */
} RlLegendKind;

typedef struct {
    char title[64]; /* Empty in a legend that has nothing to say. */
    char note[96];
    const char *gap;     /* Static: why the counts may be too low. NULL if they are whole. */
    const char *tree;    /* Static: whose tree the picture's boxes are of. NULL if it has none. */
    RlProvenance source; /* RL_UNKNOWN for what is simply given. */
    RlLegendKind kind;

    RlColormap colormap;
    double low, high;
    bool logarithmic;
    bool below, above; /* Some values lie beyond that end, and have its colour. */
    int decimals;

    unsigned entry_count;
    struct {
        uint32_t color;
        char label[48];
    } entries[RL_LEGEND_ENTRIES];
} RlLegend;

RlLegend rl_legend_new(const char *title, RlProvenance source);
/* Ignored once the legend is full. */
void rl_legend_add(RlLegend *legend, uint32_t color, const char *label);
void rl_legend_set_ramp(RlLegend *legend, RlColormap colormap, double low, double high);
/* A ramp for counts. The automatic range ends at the 99th percentile where a few outliers would
 * otherwise leave the rest in one colour. */
void rl_legend_set_counts(RlLegend *legend, RlColormap colormap, RlValueRange range,
                          const RlDistribution *counts);
/* The colour of a value on the ramp. */
uint32_t rl_legend_color(const RlLegend *legend, double value);

/* The legend in words, for screen readers and alternative text. Free it with g_free. */
char *rl_legend_describe(const RlLegend *legend);

/* It brings its own dark backing, so it reads on any picture and in either style. */
void rl_legend_measure(const RlLegend *legend, double *width, double *height);
void rl_legend_draw(const RlLegend *legend, cairo_t *cr, double x, double y);
/* Draws it in the bottom left corner, scaled to suit the picture. A picture so small that a
 * readable legend would cover much of it is left alone, and gives false. */
bool rl_legend_stamp(const RlLegend *legend, RlImage *image);

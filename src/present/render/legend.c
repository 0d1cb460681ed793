#include "present/render/legend.h"

#include "base/text.h"

#define PADDING 10.0
#define LINE 17.0
#define BAR_HEIGHT 10.0
#define BAR_WIDTH 190.0
#define SWATCH 11.0
#define TEXT_COLOR RL_RGB(0xFFFFFFU)

enum { FEW_VALUES = 16, STRIP_COLORS = 16 };

RlLegend rl_legend_new(const char *title, RlProvenance source) {
    RlLegend legend = {.source = source};
    g_strlcpy(legend.title, title, sizeof legend.title);
    return legend;
}

void rl_legend_add(RlLegend *legend, uint32_t color, const char *label) {
    if (legend->entry_count == RL_LEGEND_ENTRIES)
        return;
    legend->entries[legend->entry_count].color = color;
    g_strlcpy(legend->entries[legend->entry_count++].label, label, sizeof legend->entries[0].label);
}

void rl_legend_set_ramp(RlLegend *legend, RlColormap colormap, double low, double high) {
    legend->kind = RL_LEGEND_RAMP;
    legend->colormap = colormap;
    legend->low = low;
    legend->high = high > low ? high : low + 1;
}

void rl_legend_set_counts(RlLegend *legend, RlColormap colormap, RlValueRange range,
                          const RlDistribution *counts) {
    if (!range.fixed && counts->count) {
        bool trim = counts->maximum > FEW_VALUES && counts->percentile_99 > counts->minimum;
        range.high = trim ? counts->percentile_99 : counts->maximum;
        range.low = counts->minimum < range.high ? counts->minimum : 0;
    }
    rl_legend_set_ramp(legend, colormap, range.low, range.high);
    legend->below = counts->count && counts->minimum < legend->low;
    legend->above = counts->count && counts->maximum > legend->high;
}

uint32_t rl_legend_color(const RlLegend *legend, double value) {
    double offset = value - legend->low, span = legend->high - legend->low;
    double position = legend->logarithmic ? log1p(offset) / log1p(span) : offset / span;
    return rl_colormap_color(legend->colormap, (float)CLAMP(position, 0, 1));
}

static RlShortText end_label(const RlLegend *legend, bool high) {
    double value = high ? legend->high : legend->low, size = fabs(value);
    bool whole = legend->decimals == 0 && size == floor(size) && size < 1e15;
    RlShortText number = whole ? rl_text_count((uint64_t)size)
                         : size < 1e15
                             ? rl_text_fixed(size, legend->decimals ? legend->decimals : 2)
                             : rl_text_float((float)size);
    const char *beyond = high ? (legend->above ? "≥ " : "") : (legend->below ? "≤ " : "");
    const char *sign = value < 0 ? "-" : legend->low < 0 && value > 0 ? "+" : "";
    RlShortText label;
    g_snprintf(label.text, sizeof label.text, "%s%s%s", beyond, sign, number.text);
    return label;
}

static const char *source_label(const RlLegend *legend) {
    return legend->source == RL_UNKNOWN ? "" : rl_provenance_name(legend->source);
}

char *rl_legend_describe(const RlLegend *legend) {
    GString *text = g_string_new(legend->title);
    if (legend->source != RL_UNKNOWN)
        g_string_append_printf(text, " (%s)", source_label(legend));
    if (legend->kind == RL_LEGEND_RAMP)
        g_string_append_printf(text, ": %s to %s", end_label(legend, false).text,
                               end_label(legend, true).text);
    for (unsigned i = 0; i < legend->entry_count; i++)
        g_string_append_printf(text, "%s %s", i == 0 && legend->kind != RL_LEGEND_RAMP ? ":" : ",",
                               legend->entries[i].label);
    if (legend->gap)
        g_string_append_printf(text, ". %s", legend->gap);
    if (legend->note[0])
        g_string_append_printf(text, ". %s", legend->note);
    if (legend->tree)
        g_string_append_printf(text, ". %s", legend->tree);
    return g_string_free(text, FALSE);
}

static void set_font(cairo_t *cr, bool bold) {
    cairo_select_font_face(cr, "Sans", CAIRO_FONT_SLANT_NORMAL,
                           bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(cr, bold ? 12 : 11);
}

static double text_width(cairo_t *cr, const char *text) {
    cairo_text_extents_t extents;
    cairo_text_extents(cr, text, &extents);
    return extents.x_advance;
}

void rl_legend_measure(const RlLegend *legend, double *width, double *height) {
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 1, 1);
    cairo_t *cr = cairo_create(surface);
    set_font(cr, true);
    double widest = text_width(cr, legend->title);
    set_font(cr, false);
    if (legend->source != RL_UNKNOWN)
        widest += 14 + text_width(cr, source_label(legend));
    widest = fmax(widest, text_width(cr, legend->note));
    if (legend->gap)
        widest = fmax(widest, text_width(cr, legend->gap));
    if (legend->tree)
        widest = fmax(widest, text_width(cr, legend->tree));
    for (unsigned i = 0; i < legend->entry_count; i++)
        widest = fmax(widest, SWATCH + 7 + text_width(cr, legend->entries[i].label));
    cairo_destroy(cr);
    cairo_surface_destroy(surface);

    bool has_bar = legend->kind != RL_LEGEND_ENTRIES_ONLY;
    unsigned lines = 1 + legend->entry_count + (legend->kind == RL_LEGEND_RAMP ? 1U : 0U) +
                     (legend->note[0] ? 1U : 0U) + (legend->gap ? 1U : 0U) +
                     (legend->tree ? 1U : 0U);
    *width = ceil(fmax(widest, has_bar ? BAR_WIDTH : 0)) + 2 * PADDING;
    *height = lines * LINE + (has_bar ? BAR_HEIGHT + 6 : 0) + 2 * PADDING - 5;
}

/* `align` is 0 for text that starts at x, and 1 for text that ends there. */
static void show_line(cairo_t *cr, const char *text, double x, double top, double align,
                      double alpha) {
    rl_cairo_set_color(cr, TEXT_COLOR, alpha);
    cairo_move_to(cr, round(x - align * text_width(cr, text)), top + 10);
    cairo_show_text(cr, text);
}

static void fill_box(cairo_t *cr, uint32_t color, double x, double y, double width, double height) {
    rl_cairo_set_color(cr, color, 1);
    cairo_rectangle(cr, x, y, width, height);
    cairo_fill(cr);
}

static void draw_bar(const RlLegend *legend, cairo_t *cr, double top, double width) {
    bool ramp = legend->kind == RL_LEGEND_RAMP;
    unsigned steps = ramp ? (unsigned)width : STRIP_COLORS;
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_NONE);
    for (unsigned i = 0; i < steps; i++)
        fill_box(cr,
                 ramp ? rl_colormap_color(legend->colormap, (float)i / (float)(steps - 1))
                      : rl_color_of_index(i),
                 width * i / steps, top, width / steps, BAR_HEIGHT);
    cairo_set_antialias(cr, CAIRO_ANTIALIAS_DEFAULT);
}

static void draw_backing(cairo_t *cr, double width, double height) {
    const double radius = 8;
    cairo_new_path(cr);
    cairo_arc(cr, width - radius, radius, radius, -G_PI_2, 0);
    cairo_arc(cr, width - radius, height - radius, radius, 0, G_PI_2);
    cairo_arc(cr, radius, height - radius, radius, G_PI_2, G_PI);
    cairo_arc(cr, radius, radius, radius, G_PI, 3 * G_PI_2);
    rl_cairo_set_color(cr, RL_RGB(0x141418U), 0.8);
    cairo_fill(cr);
}

void rl_legend_draw(const RlLegend *legend, cairo_t *cr, double x, double y) {
    if (!legend->title[0])
        return;
    double width, height;
    rl_legend_measure(legend, &width, &height);
    cairo_save(cr);
    cairo_translate(cr, x, y);
    draw_backing(cr, width, height);
    cairo_translate(cr, PADDING, PADDING);
    width -= 2 * PADDING;

    set_font(cr, true);
    show_line(cr, legend->title, 0, 0, 0, 1);
    set_font(cr, false);
    show_line(cr, source_label(legend), width, 0, 1, 0.7);
    double top = LINE;
    if (legend->kind != RL_LEGEND_ENTRIES_ONLY) {
        draw_bar(legend, cr, top + 1, width);
        top += BAR_HEIGHT + 6;
    }
    if (legend->kind == RL_LEGEND_RAMP) {
        show_line(cr, end_label(legend, false).text, 0, top, 0, 0.9);
        show_line(cr, legend->logarithmic ? "log scale" : "", width / 2, top, 0.5, 0.7);
        show_line(cr, end_label(legend, true).text, width, top, 1, 0.9);
        top += LINE;
    }
    for (unsigned i = 0; i < legend->entry_count; i++) {
        fill_box(cr, RL_RGB(0x77777CU), -1, top - 1, SWATCH + 2, SWATCH + 2);
        fill_box(cr, legend->entries[i].color, 0, top, SWATCH, SWATCH);
        show_line(cr, legend->entries[i].label, SWATCH + 7, top, 0, 0.9);
        top += LINE;
    }
    if (legend->gap) {
        show_line(cr, legend->gap, 0, top, 0, 1);
        top += LINE;
    }
    if (legend->tree) {
        show_line(cr, legend->tree, 0, top, 0, 0.9);
        top += LINE;
    }
    show_line(cr, legend->note, 0, top, 0, 0.7);
    cairo_new_path(cr);
    cairo_restore(cr);
}

bool rl_legend_stamp(const RlLegend *legend, RlImage *image) {
    const double margin = 10, smallest_readable = 0.6;
    double width, height;
    rl_legend_measure(legend, &width, &height);
    double scale = fmin(fmax(1, image->height / 900.0),
                        fmin(image->width * 0.7 / width, image->height * 0.45 / height));
    if (!legend->title[0] || scale < smallest_readable)
        return false;
    cairo_t *cr = rl_image_draw(image);
    cairo_scale(cr, scale, scale);
    rl_legend_draw(legend, cr, margin, round(image->height / scale - margin - height));
    cairo_destroy(cr);
    return true;
}

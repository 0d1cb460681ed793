#include "gui/widgets/histogram.h"

#include "base/text.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/range-slider.h"

#define PLAIN_COLOR RL_RGB(0x3584E4U)
#define INSET (RL_RANGE_SLIDER_HANDLE / 2.0)

struct _RlHistogram {
    GtkWidget parent;
    GtkWidget *bars, *axis, *low, *middle, *high;
    const char *singular, *plural;
    RlDistribution counts;
    RlLegend legend;
};

G_DEFINE_FINAL_TYPE(RlHistogram, rl_histogram, GTK_TYPE_WIDGET)

static double pixels_for_one(const RlHistogram *self) {
    return (gtk_widget_get_width(self->bars) - 2 * INSET) / MAX(self->counts.maximum, 1);
}

static void set_bar_color(const RlHistogram *self, cairo_t *cr, double first, double last) {
    const RlLegend *legend = &self->legend;
    if (legend->kind != RL_LEGEND_RAMP)
        rl_cairo_set_color(cr, PLAIN_COLOR, 1);
    else
        rl_cairo_set_color(cr, rl_legend_color(legend, (first + last) / 2),
                           last < legend->low || first > legend->high ? 0.45 : 1);
}

static void draw_bars(GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data) {
    const RlHistogram *self = data;
    const RlDistribution *counts = &self->counts;
    uint64_t tallest = 0;
    for (uint32_t i = 0; counts->count && i < counts->bin_count; i++)
        tallest = MAX(tallest, counts->bins[i]);
    double unit = pixels_for_one(self);
    for (uint32_t i = 0; tallest && i < counts->bin_count; i++) {
        if (counts->bins[i] == 0)
            continue;
        double first = (double)i * counts->bin_width, last = first + counts->bin_width - 1;
        double left = round(fmax(0, INSET + (first - 0.5) * unit));
        double right = round(fmin(width, INSET + (last + 0.5) * unit));
        double size = fmax(2, round((height - 4) * (double)counts->bins[i] / (double)tallest));
        set_bar_color(self, cr, first, last);
        cairo_rectangle(cr, left, height - size, fmax(1, right - left - 1), size);
        cairo_fill(cr);
    }
}

static gboolean on_query_tooltip(RlHistogram *self, int x, int y, gboolean keyboard,
                                 GtkTooltip *tooltip) {
    const RlDistribution *counts = &self->counts;
    double value = round((x - INSET) / pixels_for_one(self));
    if (!counts->count || !(value >= 0 && value <= counts->maximum))
        return FALSE;
    uint32_t bin = MIN((uint32_t)value / counts->bin_width, counts->bin_count - 1);
    uint64_t first = (uint64_t)bin * counts->bin_width;
    g_autoptr(GString) text = g_string_new(rl_text_count(first).text);
    if (counts->bin_width > 1)
        g_string_append_printf(text, " to %s", rl_text_count(first + counts->bin_width - 1).text);
    g_autofree char *number = rl_text_counted(counts->bins[bin], self->singular, self->plural);
    g_string_append_printf(text, ": %s (%s)", number,
                           rl_text_percent((double)counts->bins[bin] / (double)counts->count).text);
    gtk_tooltip_set_text(tooltip, text->str);
    return TRUE;
}

static void rl_histogram_class_init(RlHistogramClass *class) {
    G_OBJECT_CLASS(class)->dispose = rl_dispose_with_children;
    gtk_widget_class_set_layout_manager_type(GTK_WIDGET_CLASS(class), GTK_TYPE_BOX_LAYOUT);
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "histogram");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_GROUP);
}

static void rl_histogram_init(RlHistogram *self) {
    GtkWidget *widget = GTK_WIDGET(self);
    g_object_set(gtk_widget_get_layout_manager(widget), "orientation", GTK_ORIENTATION_VERTICAL,
                 "spacing", 2, NULL);
    self->bars = g_object_new(GTK_TYPE_DRAWING_AREA, "content-height", 48, "content-width", 120,
                              "vexpand", TRUE, "has-tooltip", TRUE, NULL);
    gtk_widget_add_css_class(self->bars, "bars");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->bars), draw_bars, self, NULL);
    g_signal_connect_swapped(self->bars, "query-tooltip", G_CALLBACK(on_query_tooltip), self);
    gtk_widget_set_parent(self->bars, widget);
    gtk_widget_set_vexpand(widget, FALSE);

    self->axis = gtk_center_box_new();
    rl_add_classes(self->axis, "caption dim-label numeric");
    gtk_center_box_set_start_widget(GTK_CENTER_BOX(self->axis), self->low = gtk_label_new(NULL));
    gtk_center_box_set_center_widget(GTK_CENTER_BOX(self->axis),
                                     self->middle = gtk_label_new(NULL));
    gtk_center_box_set_end_widget(GTK_CENTER_BOX(self->axis), self->high = gtk_label_new(NULL));
    gtk_widget_set_parent(self->axis, widget);
    rl_set_accessible_name(widget, "Histogram");
}

GtkWidget *rl_histogram_new(const char *singular, const char *plural) {
    RlHistogram *self = g_object_new(RL_TYPE_HISTOGRAM, NULL);
    self->singular = singular;
    self->plural = plural;
    return GTK_WIDGET(self);
}

void rl_histogram_set(RlHistogram *self, const RlDistribution *counts, const RlLegend *legend) {
    self->counts = counts ? *counts : (RlDistribution){0};
    self->legend = legend ? *legend : (RlLegend){0};
    bool any = self->counts.count > 0;
    uint32_t end = MAX(self->counts.maximum, 1);
    gtk_label_set_text(GTK_LABEL(self->low), any ? "0" : "");
    gtk_label_set_text(GTK_LABEL(self->middle),
                       any && (end % 2 == 0 || end > 50) ? rl_text_count(end / 2).text : "");
    gtk_label_set_text(GTK_LABEL(self->high), any ? rl_text_count(end).text : "");
    g_autofree char *words =
        any ? g_strdup_printf("Median %u, 99th percentile %u, maximum %u", self->counts.median,
                              self->counts.percentile_99, self->counts.maximum)
            : g_strdup("No values");
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, words,
                                   -1);
    gtk_widget_queue_draw(self->bars);
}

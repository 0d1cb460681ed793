#include "gui/widgets/legend-view.h"

#include "gui/widgets/basics.h"

enum { MARGIN = 10 };

struct _RlLegendView {
    GtkWidget parent;
    RlLegend legend;
    int width, height;
};

G_DEFINE_FINAL_TYPE(RlLegendView, rl_legend_view, GTK_TYPE_WIDGET)

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
    RlLegendView *self = RL_LEGEND_VIEW(widget);
    *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? self->width : self->height;
}

/* It shrinks rather than make the picture under it larger. */
static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    RlLegendView *self = RL_LEGEND_VIEW(widget);
    int width = gtk_widget_get_width(widget), height = gtk_widget_get_height(widget);
    if (width == 0 || height == 0)
        return;
    cairo_t *cr =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(0, 0, (float)width, (float)height));
    double scale = fmin(1, fmin((double)width / self->width, (double)height / self->height));
    cairo_scale(cr, scale, scale);
    rl_legend_draw(&self->legend, cr, 0, height / scale - self->height);
    cairo_destroy(cr);
}

static void rl_legend_view_class_init(RlLegendViewClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->measure = measure;
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void rl_legend_view_init(RlLegendView *self) {
    g_object_set(self, "visible", FALSE, "can-target", FALSE, "halign", GTK_ALIGN_START, "valign",
                 GTK_ALIGN_END, "margin-start", MARGIN, "margin-bottom", MARGIN, NULL);
}

GtkWidget *rl_legend_view_new(void) {
    return g_object_new(RL_TYPE_LEGEND_VIEW, NULL);
}

void rl_legend_view_set(RlLegendView *self, const RlLegend *legend) {
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_widget_set_visible(widget, legend && legend->title[0]);
    if (!legend)
        return;
    self->legend = *legend;
    double width, height;
    rl_legend_measure(legend, &width, &height);
    if ((int)width != self->width || (int)height != self->height)
        gtk_widget_queue_resize(widget);
    self->width = (int)width;
    self->height = (int)height;
    g_autofree char *words = rl_legend_describe(legend);
    rl_set_accessible_name(widget, words);
    gtk_widget_queue_draw(widget);
}

#include "gui/viewer/range-strips.h"

#include "gui/settings.h"
#include "gui/viewer/viewer-settings.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/histogram.h"
#include "gui/widgets/range-slider.h"

struct _RlRangeStrips {
    GtkBox parent;
    GtkWidget *counts_strip, *graph, *low, *high, *automatic, *traversal;
    GtkWidget *boxes_strip, *depth_slot, *depth_label, *own_boxes;
    RlHistogram *histogram;
    RlRangeSlider *count_slider, *depth_slider;
    RlSceneView *view;
    GActionGroup *settings;
    bool updating;
};

G_DEFINE_FINAL_TYPE(RlRangeStrips, rl_range_strips, GTK_TYPE_BOX)

static void update_counts(RlRangeStrips *self) {
    const RlFrame *frame = rl_scene_view_last_frame(self->view);
    RlValueRange range = rl_scene_view_get(self->view)->style.range;
    if (!frame || !gtk_widget_get_visible(self->counts_strip))
        return;
    rl_histogram_set(self->histogram, &frame->counts, &frame->legend);
    if (!range.fixed)
        range = (RlValueRange){false, frame->legend.low, frame->legend.high};
    rl_range_slider_set(self->count_slider, 0, frame->counts.maximum, range.low, range.high);
    self->updating = true;
    gtk_check_button_set_active(GTK_CHECK_BUTTON(self->automatic), !range.fixed);
    /* Setting a value, even the same one, would undo what is being typed. */
    if (gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->low)) != range.low)
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->low), range.low);
    if (gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->high)) != range.high)
        gtk_spin_button_set_value(GTK_SPIN_BUTTON(self->high), range.high);
    self->updating = false;
}

void rl_range_strips_update(RlRangeStrips *self) {
    const RlView *view = rl_scene_view_get(self->view);
    const RlViewStyle *style = &view->style;
    bool seen = !view->viewed || !rl_viewed_structure_empty_reason(view->viewed);
    gtk_widget_set_visible(self->counts_strip, seen && rl_view_mode_counts(rl_view_mode(view)));
    gtk_widget_set_visible(self->traversal, rl_view_mode(view)->kind == RL_MODE_COUNTER);
    gtk_widget_set_visible(self->boxes_strip, seen && style->boxes);
    update_counts(self);
    if (!view->viewed)
        return;
    gtk_widget_set_visible(self->own_boxes, view->viewed->tlas != NULL);
    rl_range_slider_set(self->depth_slider, 1, view->viewed->tree->max_depth, style->first_depth,
                        style->last_depth);
    g_autofree char *depths = g_strdup_printf("%u to %u of %u", style->first_depth,
                                              style->last_depth, view->viewed->tree->max_depth);
    gtk_label_set_text(GTK_LABEL(self->depth_label), depths);
}

static void set_range(RlRangeStrips *self, gboolean fixed, double low, double high) {
    if (!self->updating && self->settings)
        rl_viewer_setting_set(self->settings, "range", "(bdd)", fixed, low, high);
}

static void on_range_slid(RlRangeStrips *self) {
    double low, high;
    rl_range_slider_get(self->count_slider, &low, &high);
    /* A typed end may lie beyond the track; moving the other handle leaves it there. */
    RlValueRange range = rl_scene_view_get(self->view)->style.range;
    bool low_moved = range.fixed && low != range.low && low < range.high;
    set_range(self, TRUE, low, low_moved ? range.high : high);
}

static void on_range_typed(RlRangeStrips *self, GtkWidget *changed) {
    double low = gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->low));
    double high = gtk_spin_button_get_value(GTK_SPIN_BUTTON(self->high));
    bool automatic =
        changed == self->automatic && gtk_check_button_get_active(GTK_CHECK_BUTTON(changed));
    set_range(self, !automatic, changed == self->high ? fmin(low, high - 1) : low,
              changed == self->high ? high : fmax(high, low + 1));
}

static void on_depths_slid(RlRangeStrips *self) {
    const RlViewedStructure *viewed = rl_scene_view_get(self->view)->viewed;
    double first, last;
    rl_range_slider_get(self->depth_slider, &first, &last);
    /* The end of the track means all of them, also in a deeper tree. */
    rl_viewer_setting_set(self->settings, "depths", "(uu)", (guint32)first,
                          viewed && last < viewed->tree->max_depth ? (guint32)last
                                                                   : RL_MAX_TREE_DEPTH);
}

static void rl_range_strips_class_init(RlRangeStripsClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                RL_RESOURCE_PREFIX "/viewer/range-strips.ui");
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, counts_strip);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, graph);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, low);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, high);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, automatic);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, traversal);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, boxes_strip);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, depth_slot);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, depth_label);
    gtk_widget_class_bind_template_child(widget_class, RlRangeStrips, own_boxes);
    gtk_widget_class_bind_template_callback(widget_class, on_range_typed);
}

static void rl_range_strips_init(RlRangeStrips *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
    self->histogram = RL_HISTOGRAM(rl_histogram_new("pixel", "pixels"));
    self->count_slider = RL_RANGE_SLIDER(rl_range_slider_new("Range of the colours", 1));
    self->depth_slider = RL_RANGE_SLIDER(rl_range_slider_new("Depth of the boxes", 0));
    rl_box_fill(self->graph, NULL, self->histogram, self->count_slider, NULL);
    adw_bin_set_child(ADW_BIN(self->depth_slot), GTK_WIDGET(self->depth_slider));
    g_signal_connect_swapped(self->count_slider, "changed", G_CALLBACK(on_range_slid), self);
    g_signal_connect_swapped(self->depth_slider, "changed", G_CALLBACK(on_depths_slid), self);
}

void rl_range_strips_attach(RlRangeStrips *self, RlSceneView *view, GActionGroup *settings) {
    self->view = view;
    self->settings = settings;
    g_signal_connect_object(view, "frame-shown", G_CALLBACK(update_counts), self,
                            G_CONNECT_SWAPPED);
}

#include "gui/widgets/range-slider.h"

#include "gui/widgets/basics.h"

#include <math.h>

enum { LOW, HIGH, NEITHER };
enum { HANDLE = RL_RANGE_SLIDER_HANDLE, TRACK = 4, HEIGHT = 24 };

struct _RlRangeSlider {
    GtkWidget parent;
    GtkWidget *track, *span, *handles[2];
    double minimum, maximum, values[2];
    unsigned gap;
    int dragged;
};

G_DEFINE_FINAL_TYPE(RlRangeSlider, rl_range_slider, GTK_TYPE_WIDGET)

static double travel(RlRangeSlider *self) {
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - HANDLE, 1);
}

static int left_of(RlRangeSlider *self, int handle) {
    double length = fmax(self->maximum - self->minimum, 1);
    return (int)round((self->values[handle] - self->minimum) / length * travel(self));
}

static double value_at(RlRangeSlider *self, double x) {
    return self->minimum + (x - HANDLE / 2.0) / travel(self) * (self->maximum - self->minimum);
}

static void update(RlRangeSlider *self) {
    for (int i = LOW; i <= HIGH; i++)
        gtk_accessible_update_property(GTK_ACCESSIBLE(self->handles[i]),
                                       GTK_ACCESSIBLE_PROPERTY_VALUE_MIN, self->minimum,
                                       GTK_ACCESSIBLE_PROPERTY_VALUE_MAX, self->maximum,
                                       GTK_ACCESSIBLE_PROPERTY_VALUE_NOW, self->values[i], -1);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

/* A handle pushes the other one ahead of it, so two that lie on each other never get stuck. */
static void move_handle(RlRangeSlider *self, int handle, double value) {
    double gap = self->gap, *values = self->values;
    value = handle == LOW ? fmax(self->minimum, fmin(round(value), self->maximum - gap))
                          : fmin(self->maximum, fmax(round(value), self->minimum + gap));
    if (value == values[handle])
        return;
    values[handle] = value;
    if (values[HIGH] - values[LOW] < gap)
        values[1 - handle] = handle == LOW ? value + gap : value - gap;
    update(self);
    g_signal_emit_by_name(self, "changed");
}

static void on_drag_update(RlRangeSlider *self, double dx, double dy, GtkGestureDrag *drag) {
    double x, y;
    if (gtk_gesture_drag_get_start_point(drag, &x, &y) && self->dragged != NEITHER)
        move_handle(self, self->dragged, value_at(self, x + dx));
}

static void on_drag_begin(RlRangeSlider *self, double x, double y, GtkGestureDrag *drag) {
    gtk_gesture_set_state(GTK_GESTURE(drag), GTK_EVENT_SEQUENCE_CLAIMED);
    self->dragged = value_at(self, x) < (self->values[LOW] + self->values[HIGH]) / 2 ? LOW : HIGH;
    gtk_widget_grab_focus(self->handles[self->dragged]);
    move_handle(self, self->dragged, value_at(self, x));
}

static void on_drag_end(RlRangeSlider *self) {
    self->dragged = NEITHER;
}

static gboolean on_key(RlRangeSlider *self, guint key, guint code, GdkModifierType state) {
    double length = self->maximum - self->minimum, step = ceil(length / 100), change;
    if (state & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return FALSE;
    if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        change = key == GDK_KEY_Left ? -step : step;
    else if (key == GDK_KEY_Page_Down || key == GDK_KEY_Page_Up)
        change = (key == GDK_KEY_Page_Down ? -1 : 1) * ceil(length / 10);
    else if (key == GDK_KEY_Home || key == GDK_KEY_End)
        change = key == GDK_KEY_Home ? -length : length;
    else
        return FALSE;
    int handle = gtk_widget_is_focus(self->handles[LOW]) ? LOW : HIGH;
    move_handle(self, handle, self->values[handle] + change);
    return TRUE;
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline) {
    *minimum = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? 6 * HANDLE : HEIGHT;
}

static void place(GtkWidget *part, int x, int width, int height, int total_height) {
    gtk_widget_measure(part, GTK_ORIENTATION_HORIZONTAL, -1, NULL, NULL, NULL, NULL);
    gtk_widget_size_allocate(part, &(GtkAllocation){x, (total_height - height) / 2, width, height},
                             -1);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline) {
    RlRangeSlider *self = RL_RANGE_SLIDER(widget);
    int low = left_of(self, LOW), high = left_of(self, HIGH);
    place(self->track, HANDLE / 2, width - HANDLE, TRACK, height);
    place(self->span, low + HANDLE / 2, high - low, TRACK, height);
    place(self->handles[LOW], low, HANDLE, HANDLE, height);
    place(self->handles[HIGH], high, HANDLE, HANDLE, height);
}

static void rl_range_slider_class_init(RlRangeSliderClass *class) {
    G_OBJECT_CLASS(class)->dispose = rl_dispose_with_children;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->measure = measure;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "rangeslider");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    rl_signal_new(class, "changed", 0);
}

/* Not a box or a bin, which Tab passes over even when it can take the focus. */
static GtkWidget *add_part(RlRangeSlider *self, const char *css_name, bool is_handle) {
    GtkWidget *part = g_object_new(
        GTK_TYPE_DRAWING_AREA, "css-name", css_name, "focusable", is_handle, "accessible-role",
        is_handle ? GTK_ACCESSIBLE_ROLE_SLIDER : GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_set_parent(part, GTK_WIDGET(self));
    return part;
}

static void rl_range_slider_init(RlRangeSlider *self) {
    self->track = add_part(self, "track", false);
    self->span = add_part(self, "span", false);
    self->handles[LOW] = add_part(self, "handle", true);
    self->handles[HIGH] = add_part(self, "handle", true);
    self->dragged = NEITHER;
    rl_range_slider_set(self, 0, 1, 0, 1);

    void *drag = rl_add_controller(self, gtk_gesture_drag_new(), "drag-begin",
                                   G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_drag_end), self);
    rl_add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key),
                      self);
}

GtkWidget *rl_range_slider_new(const char *name, unsigned gap) {
    RlRangeSlider *self = g_object_new(RL_TYPE_RANGE_SLIDER, NULL);
    self->gap = gap;
    rl_set_accessible_name(GTK_WIDGET(self), name);
    for (int i = LOW; i <= HIGH; i++) {
        g_autofree char *label = g_strdup_printf("%s, %s", name, i == LOW ? "from" : "to");
        rl_set_accessible_name(self->handles[i], label);
    }
    return GTK_WIDGET(self);
}

void rl_range_slider_set(RlRangeSlider *self, double minimum, double maximum, double low,
                         double high) {
    if (self->dragged != NEITHER)
        return;
    self->minimum = minimum;
    self->maximum = fmax(maximum, minimum + self->gap);
    self->values[LOW] = fmax(minimum, fmin(low, self->maximum - self->gap));
    self->values[HIGH] = fmin(self->maximum, fmax(high, self->values[LOW] + self->gap));
    update(self);
}

void rl_range_slider_get(RlRangeSlider *self, double *low, double *high) {
    *low = self->values[LOW];
    *high = self->values[HIGH];
}

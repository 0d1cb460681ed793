#include "gui/rays/layout-bar.h"

#include "gui/widgets/basics.h"
#include "present/render/image.h"

#include <math.h>

struct _RlLayoutBar {
    GtkBox parent;
    GtkDropDown *plane;
    GtkLabel *label;
    GtkSpinButton *number; /* The slice, or the width. */
    const RlDispatch *dispatch;
    bool folded, updating;
};

G_DEFINE_FINAL_TYPE(RlLayoutBar, rl_layout_bar, GTK_TYPE_BOX)

static RlPlane plane_of(RlLayoutBar *self) {
    return (RlPlane)gtk_drop_down_get_selected(self->plane);
}

RlLayout rl_layout_bar_layout(RlLayoutBar *self) {
    uint32_t number = (uint32_t)gtk_spin_button_get_value(self->number);
    return rl_layout(self->dispatch, plane_of(self), number, self->folded ? number : 0);
}

static void start_over(RlLayoutBar *self, RlPlane plane) {
    RlLayout layout = rl_layout(self->dispatch, plane, 0, 0);
    self->updating = true;
    self->folded = layout.folded;
    gtk_drop_down_set_selected(self->plane, plane);
    if (layout.folded) /* Neither side may outgrow a picture. */
        gtk_spin_button_set_range(self->number, ceil((double)layout.launches / RL_MAX_IMAGE_SIDE),
                                  MIN(layout.launches, RL_MAX_IMAGE_SIDE));
    else
        gtk_spin_button_set_range(self->number, 0, layout.slices - 1);
    gtk_spin_button_set_value(self->number, layout.folded ? layout.width : 0);
    self->updating = false;
}

void rl_layout_bar_set_dispatch(RlLayoutBar *self, const RlDispatch *dispatch) {
    self->dispatch = dispatch;
    /* A flat dispatch starts in the plane that shows all of it. */
    start_over(self, dispatch->depth <= 1    ? RL_PLANE_XY
                     : dispatch->height == 1 ? RL_PLANE_XZ
                     : dispatch->width == 1  ? RL_PLANE_YZ
                                             : RL_PLANE_XY);
    const char *name = self->folded ? "Fold at" : "Slice";
    gtk_label_set_text(self->label, name);
    rl_set_accessible_name(GTK_WIDGET(self->number), name);
    gtk_widget_set_visible(GTK_WIDGET(self->plane), !self->folded);
    gtk_widget_set_visible(GTK_WIDGET(self), self->folded || dispatch->depth > 1);
}

void rl_layout_bar_reveal(RlLayoutBar *self, uint32_t launch) {
    RlLayout layout = rl_layout_bar_layout(self);
    uint32_t x, y;
    if (!self->folded && launch < layout.launches)
        gtk_spin_button_set_value(self->number, rl_layout_position(&layout, launch, &x, &y));
}

static void on_number_changed(RlLayoutBar *self) {
    if (!self->updating)
        g_signal_emit_by_name(self, "changed");
}

static void on_plane_changed(RlLayoutBar *self) {
    if (self->updating)
        return;
    start_over(self, plane_of(self));
    g_signal_emit_by_name(self, "changed");
}

static void rl_layout_bar_class_init(RlLayoutBarClass *class) {
    rl_signal_new(class, "changed", 0);
}

static void rl_layout_bar_init(RlLayoutBar *self) {
    gtk_box_set_spacing(GTK_BOX(self), 6);
    self->plane =
        GTK_DROP_DOWN(gtk_drop_down_new_from_strings((const char *[]){"XY", "XZ", "YZ", NULL}));
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->plane), "Plane");
    rl_set_accessible_name(GTK_WIDGET(self->plane), "Plane");
    self->label = GTK_LABEL(rl_label_new(NULL, "dim-label"));
    self->number = GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, 1, 1));
    rl_box_fill(self, NULL, self->plane, self->label, self->number, NULL);
    g_signal_connect_swapped(self->plane, "notify::selected", G_CALLBACK(on_plane_changed), self);
    g_signal_connect_swapped(self->number, "value-changed", G_CALLBACK(on_number_changed), self);
}

#include "gui/rays/launch-bar.h"

#include "gui/widgets/basics.h"

struct _RlLaunchBar {
    GtkBox parent;
    GtkSpinButton *axes[3];
    const RlDispatch *dispatch; /* NULL while the numbers are being set. */
};

G_DEFINE_FINAL_TYPE(RlLaunchBar, rl_launch_bar, GTK_TYPE_BOX)

void rl_launch_bar_set(RlLaunchBar *self, const RlDispatch *dispatch, uint32_t launch) {
    const uint32_t sizes[3] = {dispatch->width, dispatch->height, dispatch->depth};
    uint32_t xyz[3] = {0};
    if (launch != RL_NONE)
        rl_dispatch_coordinates(dispatch, launch, xyz);
    self->dispatch = NULL;
    for (int axis = 0; axis < 3; axis++) {
        gtk_spin_button_set_range(self->axes[axis], 0, MAX(sizes[axis], 1) - 1);
        gtk_spin_button_set_value(self->axes[axis], xyz[axis]);
        gtk_widget_set_visible(gtk_widget_get_parent(GTK_WIDGET(self->axes[axis])),
                               axis == 0 || sizes[axis] > 1);
    }
    self->dispatch = dispatch;
    gtk_widget_set_sensitive(GTK_WIDGET(self), rl_dispatch_launches(dispatch) > 0);
}

static void on_changed(RlLaunchBar *self) {
    if (!self->dispatch)
        return;
    uint32_t xyz[3];
    for (int axis = 0; axis < 3; axis++)
        xyz[axis] = (uint32_t)gtk_spin_button_get_value_as_int(self->axes[axis]);
    g_signal_emit_by_name(self, "chosen",
                          xyz[0] +
                              self->dispatch->width * (xyz[1] + self->dispatch->height * xyz[2]));
}

static void rl_launch_bar_class_init(RlLaunchBarClass *class) {
    rl_signal_new(class, "chosen", 1, G_TYPE_UINT);
}

static void rl_launch_bar_init(RlLaunchBar *self) {
    static const char *const letters[] = {"X", "Y", "Z"};
    gtk_box_set_spacing(GTK_BOX(self), 12);
    for (int axis = 0; axis < 3; axis++) {
        GtkWidget *spin = gtk_spin_button_new_with_range(0, 1, 1);
        g_autofree char *name = g_strconcat("Launch ", letters[axis], NULL);
        rl_set_accessible_name(spin, name);
        gtk_editable_set_width_chars(GTK_EDITABLE(spin), 4);
        g_signal_connect_swapped(spin, "value-changed", G_CALLBACK(on_changed), self);
        gtk_box_append(GTK_BOX(self),
                       rl_hbox_new(6, NULL, rl_label_new(letters[axis], "dim-label"), spin, NULL));
        self->axes[axis] = GTK_SPIN_BUTTON(spin);
    }
}

#include "gui/viewer/camera-panel.h"

#include "gui/settings.h"
#include "gui/viewer/viewer-settings.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/chooser.h"
#include "gui/widgets/notices.h"

#define DEGREES (180 / G_PI)

struct _RlCameraPanel {
    GtkPopover parent;
    GtkWidget *field_of_view, *speed, *position, *problem, *dispatch_label, *dispatch_row;
    GtkWidget *chooser;
    GSimpleActionGroup *actions; /* The widget holds the reference. */
    RlSceneView *view;
    GActionGroup *settings;
    RlCapture *capture;
    uint32_t dispatch;
    bool updating;
};

G_DEFINE_FINAL_TYPE(RlCameraPanel, rl_camera_panel, GTK_TYPE_POPOVER)

static RlViewCamera camera_of(RlCameraPanel *self) {
    return rl_scene_view_get(self->view)->camera;
}

static void set_state(RlCameraPanel *self, const char *name, int state) {
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), name);
    g_simple_action_set_state(G_SIMPLE_ACTION(action), g_variant_new_int32(state));
}

static void show_problem(RlCameraPanel *self, const char *problem) {
    gtk_label_set_text(GTK_LABEL(self->problem), problem);
    gtk_widget_set_visible(self->problem, problem != NULL);
    (problem ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(self->position, "error");
}

static void update(RlCameraPanel *self) {
    RlViewCamera camera = camera_of(self);
    if (!gtk_widget_get_visible(GTK_WIDGET(self)) || !rl_camera_is_valid(&camera))
        return;
    self->updating = true;
    set_state(self, "orthographic", camera.orthographic);
    set_state(self, "mirrored", camera.mirrored);
    set_state(self, "up", (int)camera.up_axis);
    gtk_range_set_value(GTK_RANGE(self->field_of_view), camera.fov * DEGREES);
    gtk_range_set_value(GTK_RANGE(self->speed), log2(rl_viewer_settings_speed(self->settings)));
    g_autofree char *text = rl_camera_to_text(&camera);
    gtk_editable_set_text(GTK_EDITABLE(self->position), text);
    show_problem(self, NULL);
    self->updating = false;
}

static void choose_projection(GSimpleAction *action, GVariant *orthographic, void *data) {
    RlCameraPanel *self = data;
    RlViewCamera camera = camera_of(self);
    camera.orthographic = g_variant_get_int32(orthographic);
    rl_scene_view_set_camera(self->view, &camera);
}

static void choose_handedness(GSimpleAction *action, GVariant *mirrored, void *data) {
    RlCameraPanel *self = data;
    RlViewCamera camera = camera_of(self);
    camera.mirrored = g_variant_get_int32(mirrored);
    rl_scene_view_use_own_axes(self->view, true);
    rl_scene_view_set_camera(self->view, &camera);
}

static void choose_up_axis(GSimpleAction *action, GVariant *axis, void *data) {
    RlCameraPanel *self = data;
    RlViewCamera camera = camera_of(self);
    rl_camera_set_up_axis(&camera, (RlUpAxis)g_variant_get_int32(axis));
    rl_scene_view_use_own_axes(self->view, true);
    rl_scene_view_set_camera(self->view, &camera);
}

static void on_field_of_view_changed(RlCameraPanel *self, GtkRange *scale) {
    if (self->updating || !self->view)
        return;
    RlViewCamera camera = camera_of(self);
    camera.fov = (float)(gtk_range_get_value(scale) / DEGREES);
    rl_scene_view_set_camera(self->view, &camera);
}

static void on_speed_changed(RlCameraPanel *self, GtkRange *scale) {
    if (!self->updating && self->settings)
        rl_viewer_setting_set(self->settings, "speed", "d", gtk_range_get_value(scale));
}

static void on_position_entered(RlCameraPanel *self) {
    RlViewCamera camera = camera_of(self);
    g_autoptr(GError) error = NULL;
    if (rl_camera_parse(&camera, gtk_editable_get_text(GTK_EDITABLE(self->position)), &error)) {
        rl_scene_view_set_camera(self->view, &camera);
        return;
    }
    error->message[0] = g_ascii_toupper(error->message[0]);
    show_problem(self, error->message);
}

static void on_copy(RlCameraPanel *self) {
    RlViewCamera camera = camera_of(self);
    g_autofree char *text = rl_camera_to_text(&camera);
    rl_copy_text(GTK_WIDGET(self->view), text);
}

static void on_look(RlCameraPanel *self) {
    rl_scene_view_look_as(self->view, self->dispatch, false);
    gtk_popover_popdown(GTK_POPOVER(self));
}

static void on_dispatch_chosen(RlCameraPanel *self, guint dispatch) {
    self->dispatch = dispatch;
    rl_chooser_set(RL_CHOOSER(self->chooser), self->capture, RL_SUBJECT_DISPATCH, dispatch);
    rl_scene_view_look_as(self->view, dispatch, false);
}

static char *format_degrees(GtkScale *scale, double value, void *unused) {
    return g_strdup_printf("%s°", rl_text_fixed(value, 0).text);
}

static char *format_speed(GtkScale *scale, double value, void *unused) {
    return g_strdup_printf("%s×", rl_text_fixed(exp2(value), value < 0 ? 2 : 1).text);
}

static void rl_camera_panel_class_init(RlCameraPanelClass *class) {
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                RL_RESOURCE_PREFIX "/viewer/camera-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, field_of_view);
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, speed);
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, position);
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, problem);
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, dispatch_label);
    gtk_widget_class_bind_template_child(widget_class, RlCameraPanel, dispatch_row);
    gtk_widget_class_bind_template_callback(widget_class, on_field_of_view_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_speed_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_position_entered);
    gtk_widget_class_bind_template_callback(widget_class, on_copy);
    gtk_widget_class_bind_template_callback(widget_class, on_look);
}

static void rl_camera_panel_init(RlCameraPanel *self) {
    static const GActionEntry entries[] = {
        {"orthographic", choose_projection, "i", "0"},
        {"mirrored", choose_handedness, "i", "0"},
        {"up", choose_up_axis, "i", "1"},
    };
    gtk_widget_init_template(GTK_WIDGET(self));
    g_autoptr(GSimpleActionGroup) actions = self->actions = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(actions), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "camera", G_ACTION_GROUP(actions));
    gtk_scale_set_format_value_func(GTK_SCALE(self->field_of_view), format_degrees, NULL, NULL);
    gtk_scale_set_format_value_func(GTK_SCALE(self->speed), format_speed, NULL, NULL);
    rl_set_accessible_name(self->position, "Camera position");
}

void rl_camera_panel_attach(RlCameraPanel *self, RlSceneView *view, GActionGroup *settings,
                            RlCapture *capture) {
    self->view = view;
    self->settings = settings;
    self->capture = capture;
    g_signal_connect_object(view, "camera-changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "show", G_CALLBACK(update), NULL);
    if (!capture || capture->dispatch_count == 0)
        return;
    self->chooser = g_object_new(RL_TYPE_CHOOSER, "hexpand", TRUE, NULL);
    rl_chooser_set(RL_CHOOSER(self->chooser), capture, RL_SUBJECT_DISPATCH, 0);
    g_signal_connect_swapped(self->chooser, "chosen", G_CALLBACK(on_dispatch_chosen), self);
    gtk_box_prepend(GTK_BOX(self->dispatch_row), self->chooser);
    gtk_widget_set_visible(self->dispatch_label, TRUE);
    gtk_widget_set_visible(self->dispatch_row, TRUE);
}

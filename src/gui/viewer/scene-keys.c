/* The keyboard in the 3D view. */
#include "gui/viewer/scene-view-private.h"
#include "gui/widgets/basics.h"

#define TURN_STEP 0.0872665F /* 5 degrees. */
#define PAN_STEP 30.0        /* Pixels. */
#define TAP_SECONDS 0.04     /* The flight that the shortest press gives. */
#define HURRY 4.0

/* Keys that act for as long as they are held. */
static const struct {
    guint key;
    float right, up, forward, roll;
} flight_keys[] = {
    {GDK_KEY_w, .forward = 1}, {GDK_KEY_s, .forward = -1}, {GDK_KEY_d, .right = 1},
    {GDK_KEY_a, .right = -1},  {GDK_KEY_e, .up = 1},       {GDK_KEY_q, .up = -1},
    {GDK_KEY_x, .roll = 1},    {GDK_KEY_z, .roll = -1},
};

static unsigned flight_bit(guint key) {
    for (unsigned i = 0; i < G_N_ELEMENTS(flight_keys); i++)
        if (flight_keys[i].key == gdk_keyval_to_lower(key))
            return 1U << i;
    return 0;
}

static void fly(RlSceneView *self, unsigned keys, double seconds) {
    if (!self->view.viewed)
        return;
    RlViewCamera camera = self->view.camera;
    double effort = seconds * self->input.speed * (self->input.hurried ? HURRY : 1);
    /* The distance to the target tells the scale at which the user works. */
    double scale =
        fmax(rl_camera_distance(&camera), rl_box_diagonal(&self->view.viewed->bounds) / 200);
    float step = (float)(effort * scale * 0.6);
    for (unsigned i = 0; i < G_N_ELEMENTS(flight_keys); i++) {
        if (!(keys >> i & 1))
            continue;
        rl_camera_move(&camera, flight_keys[i].right * step, flight_keys[i].up * step,
                       camera.orthographic ? 0 : flight_keys[i].forward * step);
        if (camera.orthographic) /* There, going forward would change nothing. */
            rl_camera_zoom(&camera, expf(-flight_keys[i].forward * (float)effort));
        if (self->input.control == RL_CONTROL_FREE && flight_keys[i].roll != 0)
            rl_camera_roll(&camera, flight_keys[i].roll * (float)seconds);
    }
    rl_scene_view_set_camera(self, &camera);
}

static gboolean on_tick(GtkWidget *widget, GdkFrameClock *clock, void *data) {
    RlSceneView *self = RL_SCENE_VIEW(widget);
    gint64 now = g_get_monotonic_time();
    if (now > self->input.flown_until) {
        fly(self, self->input.held_keys,
            fmin(0.1, (double)(now - self->input.flown_until) / G_USEC_PER_SEC));
        self->input.flown_until = now;
    }
    return G_SOURCE_CONTINUE;
}

static void hold_keys(RlSceneView *self, unsigned keys) {
    RlSceneInput *input = &self->input;
    unsigned before = input->held_keys;
    input->held_keys = keys;
    if (keys && !before) {
        fly(self, keys, TAP_SECONDS);
        input->flown_until = g_get_monotonic_time() + (gint64)(TAP_SECONDS * G_USEC_PER_SEC);
        input->flight = gtk_widget_add_tick_callback(GTK_WIDGET(self), on_tick, NULL, NULL);
    } else if (before && !keys) {
        gtk_widget_remove_tick_callback(GTK_WIDGET(self), input->flight);
        rl_scene_pictures_continue(self);
    }
}

static void steer(RlSceneView *self, float right, float up, bool pan) {
    RlViewCamera camera = self->view.camera;
    if (pan) {
        rl_scene_view_pan(self, -right * PAN_STEP, up * PAN_STEP, rl_camera_distance(&camera));
        return;
    }
    /* An orbiting eye goes the way of the arrow, and so looks the other way. */
    float step = self->input.control == RL_CONTROL_ORBIT ? -TURN_STEP : TURN_STEP;
    rl_camera_turn(&camera, self->input.control, right * step, up * step);
    rl_scene_view_set_camera(self, &camera);
}

static bool pick_by_key(RlSceneView *self, guint key, GdkModifierType state) {
    double x = self->width / 2.0, y = self->height / 2.0;
    bool menu = key == GDK_KEY_Menu || (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK);
    bool enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;
    if (!menu && !enter && key != GDK_KEY_space)
        return false;
    RlPick pick = rl_scene_view_pick(self, x, y);
    if (menu)
        g_signal_emit_by_name(self, "menu-requested", &pick, x, y);
    else if (!enter)
        g_signal_emit_by_name(self, "picked", &pick, (state & GDK_CONTROL_MASK) != 0);
    else if (pick.found)
        g_signal_emit_by_name(self, "pick-activated", &pick);
    return true;
}

static gboolean on_key_pressed(RlSceneView *self, guint key, guint code, GdkModifierType state) {
    bool shift = state & GDK_SHIFT_MASK;
    self->input.hurried = shift || key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R;
    if (!self->pictures.texture || state & (GDK_ALT_MASK | GDK_SUPER_MASK))
        return FALSE;
    if (pick_by_key(self, key, state))
        return TRUE;
    if (state & GDK_CONTROL_MASK)
        return FALSE;
    if (flight_bit(key))
        hold_keys(self, self->input.held_keys | flight_bit(key));
    else if (key == GDK_KEY_Left || key == GDK_KEY_Right)
        steer(self, key == GDK_KEY_Right ? 1 : -1, 0, shift);
    else if (key == GDK_KEY_Up || key == GDK_KEY_Down)
        steer(self, 0, key == GDK_KEY_Up ? 1 : -1, shift);
    else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
        rl_scene_view_zoom(self, self->width / 2.0, self->height / 2.0, 1);
    else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
        rl_scene_view_zoom(self, self->width / 2.0, self->height / 2.0, -1);
    else if (key == GDK_KEY_Home)
        rl_scene_view_go_home(self);
    else
        return FALSE;
    return TRUE;
}

static void on_key_released(RlSceneView *self, guint key) {
    if (key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R)
        self->input.hurried = false;
    hold_keys(self, self->input.held_keys & ~flight_bit(key));
}

/* A key that is let go elsewhere would otherwise fly on for ever. */
static void on_state_changed(RlSceneView *self, GtkStateFlags before) {
    GtkStateFlags now = gtk_widget_get_state_flags(GTK_WIDGET(self));
    if (before & ~now & GTK_STATE_FLAG_FOCUSED || now & ~before & GTK_STATE_FLAG_BACKDROP)
        hold_keys(self, 0);
    if ((now ^ before) & GTK_STATE_FLAG_FOCUS_VISIBLE)
        gtk_widget_queue_draw(GTK_WIDGET(self));
}

void rl_scene_keys_attach(RlSceneView *self) {
    void *keys = rl_add_controller(self, gtk_event_controller_key_new(), "key-pressed",
                                   G_CALLBACK(on_key_pressed), self);
    g_signal_connect_swapped(keys, "key-released", G_CALLBACK(on_key_released), self);
    g_signal_connect(self, "state-flags-changed", G_CALLBACK(on_state_changed), NULL);
}

#include "gui/viewer/drive.h"

/* The smallest window is the quickest to trace and to paint. */
enum { WIDTH = 1100, HEIGHT = 620 };

RlTestWindow *rl_viewer_open(RlTestWindow *window) {
    rl_gui_resize(window, WIDTH, HEIGHT);
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    RlViewCamera camera = rl_test_row_camera(8);
    rl_scene_view_set_camera(rl_viewer_view(window), &camera);
    rl_gui_settle();
    return window;
}

RlSceneView *rl_viewer_view(RlTestWindow *window) {
    return RL_SCENE_VIEW(rl_gui_find(window, "3D view"));
}

const RlView *rl_viewer_state(RlTestWindow *window) {
    return rl_scene_view_get(rl_viewer_view(window));
}

uint64_t rl_viewer_members(GBytes *set) {
    return set ? *rl_node_bits(set) : 0;
}

RlViewPoint rl_viewer_point(RlTestWindow *window, float x, float y) {
    GtkWidget *view = GTK_WIDGET(rl_viewer_view(window));
    RlProjection projection =
        rl_view_projection(rl_viewer_state(window), (float)gtk_widget_get_width(view),
                           (float)gtk_widget_get_height(view));
    float at[3];
    g_assert_true(rl_projection_point(&projection, (float[]){x, y, 0}, at));
    g_assert_true(gtk_widget_contains(view, at[0], at[1]));
    return (RlViewPoint){at[0], at[1]};
}

void rl_viewer_press(RlTestWindow *window, float x, float y, int button) {
    RlViewPoint at = rl_viewer_point(window, x, y);
    rl_gui_press_at(GTK_WIDGET(rl_viewer_view(window)), at.x, at.y, button);
}

uint32_t rl_viewer_color(RlTestWindow *window, float x, float y) {
    RlViewPoint at = rl_viewer_point(window, x, y);
    g_autofree char *path = rl_test_path("screen.png");
    rl_gui_screenshot(GTK_WIDGET(rl_viewer_view(window)), path);
    g_autoptr(RlImage) image = rl_test_read_png(path);
    return *rl_image_at(image, (uint32_t)at.x, (uint32_t)at.y);
}

void rl_viewer_click_all(RlTestWindow *window, const char *const *names) {
    for (; *names; names++) {
        /* What an open popover offers comes before anything of that name behind it. */
        GtkWidget *focus = gtk_root_get_focus(GTK_ROOT(window));
        GtkWidget *near =
            focus ? rl_gui_look_for(GTK_WIDGET(gtk_widget_get_native(focus)), *names) : NULL;
        rl_gui_click(near ? near : rl_gui_find(window, *names));
    }
}

void rl_viewer_enter(RlTestWindow *window, const char *entry, const char *text) {
    rl_gui_click_at(rl_gui_find(window, entry), 12, 12);
    rl_gui_keys("ctrl+a");
    rl_gui_type(text);
    rl_gui_keys("Return");
}

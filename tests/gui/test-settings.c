/* The settings that a released version wrote still count. */
#include "gui/harness.h"
#include "gui/sample.h"
#include "gui/settings.h"
#include "gui/viewer/scene-view.h"

static void open_settings(const char *name) {
    g_autofree char *source = rl_test_source_path(name), *contents = NULL;
    g_autofree char *folder = g_build_filename(g_get_user_config_dir(), "raylens", NULL);
    g_autofree char *path = g_build_filename(folder, "settings.ini", NULL);
    g_assert_true(g_file_get_contents(source, &contents, NULL, NULL));
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, contents, -1, NULL));
    rl_settings_close();
    g_unsetenv("GSETTINGS_BACKEND");
    g_assert_true(rl_settings_open(NULL));
    g_setenv("GSETTINGS_BACKEND", "memory", TRUE);
}

static void assert_viewer(RlTestWindow *window) {
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    const RlView *view = rl_scene_view_get(RL_SCENE_VIEW(rl_gui_find(window, "3D view")));
    g_autofree char *camera = rl_camera_to_text(&view->camera);
    g_assert_cmpstr(camera, ==, "9,8,7:3,0,0");
    g_assert_true(view->camera.up_axis == RL_UP_Z && view->camera.orthographic);
    const RlViewStyle *style = &view->style;
    g_assert_cmpstr(style->mode->name, ==, "loop-count");
    g_assert_true(style->colormap == RL_COLORMAP_PLASMA && style->order == RL_ORDER_MIDPOINT);
    g_assert_true(style->range.fixed && style->range.low == 2 && style->range.high == 9);
    g_assert_true(style->culling == RL_CULL_BACK && style->masked_out == 0x02);
    g_assert_true(style->first_hit && style->wireframe && style->boxes && style->boxes_by_depth);
}

static void test_version_1(void) {
    open_settings("tests/data/settings-1.ini");
    g_assert_cmpint(g_settings_get_enum(rl_settings(), "style"), ==, ADW_COLOR_SCHEME_FORCE_DARK);
    g_autofree char *folder = NULL;
    g_settings_get(rl_settings(), "last-folder", "^ay", &folder);
    g_assert_cmpstr(folder, ==, "/captures");
    g_autoptr(RlTestWindow) window = rl_gui_show_again(rl_sample_capture());
    int width, height;
    gtk_window_get_default_size(GTK_WINDOW(window), &width, &height);
    g_assert_true(width == 1200 && height == 700);
    assert_viewer(window);

    rl_gui_go(window, rl_location_dispatch(0));
    rl_gui_find(window, "Ray count");
    rl_gui_find(window, "Plasma");
    rl_gui_go(window, rl_location_pane(RL_PANE_COMPARE));
    rl_gui_find(window, "Compare with baseline.rlcap");
    rl_gui_keys("ctrl+w");
    rl_gui_find(window, "frame.rlcap");
    rl_gui_keys("ctrl+r");
    const char *const form[] = {"~/game", "--level 3", "/captures", "Frame number", "40"};
    for (size_t i = 0; i < G_N_ELEMENTS(form); i++)
        rl_gui_find(window, form[i]);
    GtkWidget *row = gtk_widget_get_ancestor(rl_gui_find(window, "Time the Original Shaders"),
                                             GTK_TYPE_LIST_BOX_ROW);
    g_assert_true(gtk_switch_get_active(GTK_SWITCH(rl_gui_find_type(row, GTK_TYPE_SWITCH))));
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/settings/version-1", test_version_1);
    return rl_gui_run();
}

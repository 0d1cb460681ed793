#include "gui/settings.h"
#include "gui/viewer/drive.h"
#include "present/render/town.h"
#include "support/scenes.h"

static RlViewCamera camera_of(RlTestWindow *window) {
    return rl_viewer_state(window)->camera;
}

static void assert_camera(RlTestWindow *window, const char *expected) {
    g_autofree char *text = rl_camera_to_text(&rl_viewer_state(window)->camera);
    g_assert_cmpstr(text, ==, expected);
}

static void test_colours_and_range(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    rl_viewer_click(window, "Colour by", "BLAS");
    rl_assert_color(rl_viewer_color(window, 2.5F, 0.3F), rl_test_shaded(rl_color_of_index(1)));
    g_assert_null(rl_gui_look_for(window, "Histogram"));
    rl_viewer_click(window, "Colour by", "Minimum fit (SAH)");
    rl_assert_color(rl_viewer_color(window, 2.5F, 0.3F), rl_test_shaded(RL_RGB(0x21918CU)));

    rl_viewer_click(window, "Colour by", "Loop count", "Colour map", "Grey");
    rl_viewer_enter(window, "Lowest count", "0");
    rl_viewer_enter(window, "Highest count", "20");
    rl_gui_find(window, "Loop count (modelled): 0 to 20");
    rl_assert_color(rl_viewer_color(window, 2.25F, 0.75F), RL_RGB(0x595959U));
    rl_viewer_click(window, "First hit");
    RlViewPoint at = rl_viewer_point(window, 2.25F, 0.75F);
    rl_gui_hover_at(GTK_WIDGET(rl_viewer_view(window)), at.x, at.y);
    rl_gui_find(window, "Loop count 6  ·  Instance 1: <b>Größe</b> & Co");

    GtkWidget *slider = rl_gui_find(window, "Range of the colours");
    const RlValueRange *range = &rl_viewer_state(window)->style.range;
    double highest = rl_scene_view_last_frame(rl_viewer_view(window))->counts.maximum;
    rl_gui_drag(slider, 8, 12, 8 + (gtk_widget_get_width(slider) - 16) * 2 / highest, 12, 1);
    g_assert_true(range->low == 2 && range->high == 20);
    rl_gui_keys("Right Tab Left");
    g_assert_true(range->low == 3 && range->high == highest - 1);
    /* The tooltip of the one lies over the other. */
    rl_viewer_click(window, "Automatic");
    g_free(rl_gui_read_tooltip(rl_gui_find(window, "Automatic")));
    rl_viewer_click(window, "Midpoint");
    g_assert_false(rl_viewer_state(window)->style.range.fixed);
    g_assert_cmpint(rl_viewer_state(window)->style.order, ==, RL_ORDER_MIDPOINT);
}

static void test_boxes_and_filters(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    const RlViewStyle *style = &rl_viewer_state(window)->style;
    rl_viewer_click(window, "Boxes", "By Depth", "Wireframe", "Axes", "Depth of the boxes, from");
    rl_gui_keys("Right Tab Left");
    rl_gui_find(window, "2 to 2 of 3");
    g_assert_true(style->wireframe && style->instance_axes);
    g_assert_cmpstr(rl_scene_view_last_frame(rl_viewer_view(window))->legend.entries[0].label, ==,
                    "Boxes at depth 2");

    rl_viewer_click(window, "Filter", "Front Faces");
    rl_gui_click(gtk_widget_get_prev_sibling(rl_gui_find(window, "Bit 0: 0x01")));
    rl_gui_keys("Escape");
    g_assert_true(style->masked_out == 0x02 && style->culling == RL_CULL_FRONT);
    rl_gui_find(window, "Filtered");
    rl_viewer_press(window, 2.5F, 0.3F, 1);
    g_assert_null(rl_viewer_state(window)->selected);
}

static void test_camera_by_pointer(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    GtkWidget *view = GTK_WIDGET(rl_viewer_view(window));
    RlViewCamera camera = camera_of(window);
    camera.orthographic = false;
    rl_scene_view_set_camera(rl_viewer_view(window), &camera);

    /* What is under the pointer follows a pan, and stays put in a zoom. */
    RlViewPoint from = rl_viewer_point(window, 2.5F, 0.3F);
    rl_gui_drag(view, from.x, from.y, from.x - 60, from.y + 30, 2);
    rl_viewer_press(window, 2.5F, 0.3F, 4);
    RlViewPoint to = rl_viewer_point(window, 2.5F, 0.3F);
    g_assert_cmpfloat(hypot(to.x - from.x + 60, to.y - from.y - 30), <, 1.5);
    g_assert_cmpfloat_with_epsilon(camera_of(window).eye[2], 8.5, 1e-3);

    camera = camera_of(window);
    rl_gui_drag(view, 100, 100, 200, 100, 1);
    g_assert_cmpfloat_with_epsilon(camera_of(window).eye[2], 8.5 * cos(0.6), 1e-3);
    g_assert_cmpfloat(camera_of(window).target[0], ==, camera.target[0]);
    camera = camera_of(window);
    rl_gui_drag(view, 100, 100, 100, 160, 3);
    g_assert_cmpfloat(camera_of(window).eye[2], ==, camera.eye[2]);
    g_assert_cmpfloat(camera_of(window).target[1], <, camera.target[1]);
    g_assert_true(!rl_viewer_state(window)->selected && !rl_gui_look_for(window, "Isolate"));
}

static void test_camera_by_keyboard(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    rl_viewer_click(window, "Camera", "Perspective");
    rl_viewer_enter(window, "Camera position", "1,2");
    rl_gui_find(window, "A camera is x,y,z:x,y,z (the eye, then its target)");
    rl_viewer_enter(window, "Camera position", "0.5, 0.25, 10");
    rl_viewer_click(window, "Copy the camera position", "First Person");
    g_autofree char *copied = rl_gui_clipboard();
    g_assert_cmpstr(copied, ==, "0.5,0.25,10:0.5,0.25,0");

    rl_gui_keys("Escape v space");
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 0);
    rl_gui_keys("plus");
    assert_camera(window, "0.5,0.25,8.5:0.5,0.25,0");
    rl_gui_keys("Right");
    g_assert_cmpfloat_with_epsilon(camera_of(window).target[0], 0.5 + 8.5 * sin(G_PI / 36), 1e-4);
    rl_gui_keys("w");
    g_assert_cmpfloat(camera_of(window).eye[2], <, 8.5);
    g_assert_cmpfloat(camera_of(window).eye[1], ==, 0.25);
    rl_gui_keys("Home");
    g_assert_cmpfloat(camera_of(window).target[0], ==, 3.5);
}

static void test_look_as_a_dispatch(void) {
    RlCapture *capture = rl_test_row();
    rl_test_add_dispatch(capture, "Main", 0, 0, NULL, 0);
    capture->dispatches[0].camera = (RlCamera){{0.5F, 0.25F, 4}, {0.5F, 0.25F, 3}, {0, 1, 0}, 1};
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(capture));
    rl_viewer_click(window, "Camera", "Look");
    g_assert_true(camera_of(window).eye[2] == 4 && camera_of(window).fov == 1 &&
                  !camera_of(window).orthographic);
}

static void test_state_survives(void) {
    RlTestWindow *first = rl_viewer_open(rl_gui_show(rl_test_row()));
    rl_viewer_click(first, "Colour by", "Overlap", "Boxes", "Camera", "Z", "Left-Handed");
    rl_viewer_enter(first, "Camera position", "9,8,7:3,0,0");
    rl_gui_keys("Escape alt+1 alt+2");
    assert_camera(first, "9,8,7:3,0,0");
    rl_gui_close(first);

    g_autoptr(RlTestWindow) window = rl_gui_show_again(rl_test_row());
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    assert_camera(window, "9,8,7:3,0,0");
    const RlView *view = rl_viewer_state(window);
    g_assert_true(view->camera.orthographic && view->camera.up_axis == RL_UP_Z &&
                  view->style.boxes);
    g_assert_cmpstr(view->style.mode->name, ==, "overlap");
    g_assert_true(view->camera.mirrored);
    /* A BLAS has its own camera and style, but stands the same way up. */
    rl_gui_go(window, rl_location_pane(RL_PANE_BLAS_VIEWER));
    view = rl_viewer_state(window);
    g_assert_true(view->camera.up_axis == RL_UP_Z && view->camera.target[0] == 0.5F &&
                  !view->style.boxes);

    rl_viewer_click(window, "Wireframe", "Camera", "Reset All View Settings");
    g_assert_true(view->camera.up_axis == RL_UP_Y && !view->camera.mirrored &&
                  !view->style.wireframe);
}

static RlCapture *town_seen_from(float east) {
    RlCapture *capture = rl_test_town(RL_UP_Z, RL_TOWN_ROOFED);
    RlShot shot = rl_town_shot(RL_UP_Z, 30, -10, RL_SHOT_JITTER);
    shot.eye.x = east;
    rl_test_add_shot(capture, &shot, NULL, NULL);
    return capture;
}

static void assert_at_the_frames_camera(RlTestWindow *window, float east) {
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    g_assert_cmpfloat_with_epsilon(camera_of(window).eye[0], east, 1e-3);
    g_assert_cmpint(camera_of(window).up_axis, ==, RL_UP_Z);
}

static void test_it_starts_at_the_frames_camera(void) {
    RlTestWindow *first = rl_gui_show(town_seen_from(1));
    assert_at_the_frames_camera(first, 1);
    rl_gui_go(first, rl_location_pane(RL_PANE_BLAS_VIEWER));
    g_assert_cmpint(camera_of(first).up_axis, ==, RL_UP_Z);
    rl_gui_go(first, rl_location_pane(RL_PANE_RAY_INSPECTOR));
    g_assert_cmpint(camera_of(first).up_axis, ==, RL_UP_Z);
    rl_gui_close(first);
    /* The same level under the same name: a camera that was never moved is not remembered. */
    g_autoptr(RlTestWindow) window = rl_gui_show_again(town_seen_from(4));
    assert_at_the_frames_camera(window, 4);
}

/* As settings format 1 may hold it: with no word on whether the user moved it. */
static RlTestWindow *show_with_stored_camera(bool moved) {
    RlCapture *capture = town_seen_from(1);
    const RlBox *bounds = &capture->tlases[0]->base.bounds;
    RlViewCamera c = rl_camera_for_box(bounds, RL_UP_Y, 1.5F);
    c.eye[0] = moved ? 7 : c.eye[0];
    g_autoptr(GBytes) bytes = g_bytes_new(bounds, sizeof *bounds);
    g_autofree char *key = g_strdup_printf("tlas-0-%08x", g_bytes_hash(bytes));
    RlTestWindow *window = rl_gui_show(capture);
    rl_state_save("cameras",
                  g_variant_new_parsed("[(%u, %s, ((%d, %d, %d), (%d, %d, %d), (0.0, 1.0, 0.0), "
                                       "%d, uint32 1, false, false))]",
                                       g_str_hash(""), key, c.eye[0], c.eye[1], c.eye[2],
                                       c.target[0], c.target[1], c.target[2], c.fov));
    return window;
}

static void test_only_a_moved_camera_is_the_users(void) {
    RlTestWindow *untouched = show_with_stored_camera(false);
    assert_at_the_frames_camera(untouched, 1);
    rl_gui_close(untouched);
    g_autoptr(RlTestWindow) window = show_with_stored_camera(true);
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    g_assert_true(camera_of(window).eye[0] == 7 && camera_of(window).up_axis == RL_UP_Y);
    rl_gui_keys("v Home");
    assert_at_the_frames_camera(window, 1);
}

static void test_spoilt_state_is_ignored(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_test_row());
    rl_state_save(
        "tlas-viewer",
        g_variant_new_parsed("{'mode': <'loop-count'>, 'colormap': <'pink'>, 'order': <7>, "
                             "'range': <(true, 9.0, 1.0)>, 'depths': <(uint32 99, uint32 0)>, "
                             "'boxes': <true>, 'speed': <1e300>, 'panel-width': <-5>}"));
    rl_state_save("cameras", g_variant_new_string("none"));
    rl_gui_go(window, rl_location_pane(RL_PANE_TLAS_VIEWER));
    const RlViewStyle *style = &rl_viewer_state(window)->style;
    g_assert_true(!style->range.fixed && style->colormap == RL_COLORMAP_VIRIDIS);
    rl_gui_find(window, "3 to 3 of 3");
}

static void test_save_as_png(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    GtkWidget *view = GTK_WIDGET(rl_viewer_view(window));
    const RlOverlaySegment segment = {{1, 2, 0}, {6, 2, 0}, RL_ROW_RED, 6};
    rl_scene_view_set_overlay(rl_viewer_view(window), &segment, 1, NULL, 0);
    rl_assert_color(rl_viewer_color(window, 3, 2), RL_ROW_RED);
    g_autofree char *path = rl_test_path("my view.png");
    rl_viewer_click(window, "Colour by", "Instance", "Save as PNG");
    rl_gui_choose_file(path);

    g_autoptr(RlImage) image = rl_test_read_png(path);
    g_assert_cmpint(image->width, ==, gtk_widget_get_width(view));
    RlViewPoint square = rl_viewer_point(window, 4.2F, 0.3F), line = rl_viewer_point(window, 3, 2);
    rl_assert_color(*rl_image_at(image, (uint32_t)square.x, (uint32_t)square.y),
                    rl_test_shaded(rl_color_of_index(2)));
    rl_assert_color(*rl_image_at(image, (uint32_t)line.x, (uint32_t)line.y), RL_ROW_RED);
    g_assert_cmpfloat(rl_color_channel(*rl_image_at(image, 14, image->height - 30), 1), <,
                      0.3); /* The legend. */
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/viewer/colours-and-range", test_colours_and_range);
    g_test_add_func("/viewer/boxes-and-filters", test_boxes_and_filters);
    g_test_add_func("/viewer/camera-by-pointer", test_camera_by_pointer);
    g_test_add_func("/viewer/camera-by-keyboard", test_camera_by_keyboard);
    g_test_add_func("/viewer/look-as-a-dispatch", test_look_as_a_dispatch);
    g_test_add_func("/viewer/state-survives", test_state_survives);
    g_test_add_func("/viewer/spoilt-state-is-ignored", test_spoilt_state_is_ignored);
    g_test_add_func("/viewer/save-as-png", test_save_as_png);
    g_test_add_func("/viewer/it-starts-at-the-frames-camera", test_it_starts_at_the_frames_camera);
    g_test_add_func("/viewer/only-a-moved-camera-is-the-users",
                    test_only_a_moved_camera_is_the_users);
    return rl_gui_run();
}

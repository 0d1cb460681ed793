/* Measuring from the Advisor and from Compare, and the times in the Summary. */
#include "analyze/compare/yard.h"
#include "gui/harness.h"

static bool use_driver(void) {
    const char *driver = g_getenv("RL_TEST_VULKAN_DRIVER");
    if (driver && *driver)
        return g_setenv("VK_DRIVER_FILES", driver, true);
    g_test_skip("no Vulkan driver that traces rays: RL_TEST_VULKAN_DRIVER is not set");
    return false;
}

/* A software driver is taken only after a question. */
static void measure(RlTestWindow *window, const char *button) {
    rl_gui_click(rl_gui_find(window, button));
    GtkWidget *anyway = rl_gui_look_for(window, "Use It Anyway");
    g_assert_cmpint(anyway != NULL, ==, strstr(g_getenv("VK_DRIVER_FILES"), "lavapipe") != NULL);
    if (anyway)
        rl_gui_click(anyway);
    rl_gui_expect_text(window, "The times leave out shading.");
}

static bool has_picture(RlTestWindow *window, const char *name) {
    return gtk_picture_get_paintable(GTK_PICTURE(rl_gui_find(window, name))) != NULL;
}

static void test_advisor_and_summary(void) {
    if (!use_driver())
        return;
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.worse = true, .side = 24}));
    g_assert_null(rl_gui_look_for(window, "Measured Times"));
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    measure(window, "Measure on This GPU");
    rl_gui_expect_text(window, "The frame's rays take ");
    rl_gui_expect_text(window, "measured without shading");

    rl_gui_click(rl_gui_find(window, "All times, in the Summary"));
    rl_gui_find(window, "Measured Times");
    g_assert_true(g_str_has_prefix(rl_gui_value(window, "Hits that differ"), "0 of 576"));
    g_assert_true(has_picture(window, "Map: GPU time") && has_picture(window, "Map: Loop count"));
    rl_gui_expect_text(window, "The correlation of GPU time");
    g_assert_cmpint(gtk_widget_get_width(window), <=, 1280);

    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    rl_gui_click(rl_gui_find(window, "Try all that save work"));
    measure(window, "Measure on This GPU");
    g_assert_cmpstr(rl_gui_value(window, "Hits that differ"), ==, "0 of 576 → 0 of 576");
}

static void test_heat_map_gains_its_times(void) {
    if (!use_driver())
        return;
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.side = 8}));
    RlLocation map = rl_location_dispatch(0);
    map.mode = rl_location_intern("gpu-time");
    rl_gui_go(window, map);
    rl_gui_expect_text(window, "the dispatch has no GPU times");
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    measure(window, "Measure on This GPU");
    rl_gui_go(window, map);
    rl_gui_expect_text(window, "Mean per launch");
    g_autofree char *text = rl_gui_text(window);
    g_assert_null(strstr(text, "This shows loop counts"));
}

static void test_compare(void) {
    if (!use_driver())
        return;
    g_autofree char *path = save_capture(yard_new((Yard){.side = 8}), "old.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.worse = true, .side = 16}));
    RlLocation link = rl_location_pane(RL_PANE_COMPARE);
    link.against = rl_location_intern(path);
    rl_gui_go(window, link);
    measure(window, "Measure Both on This GPU");
    g_assert_cmpstr(rl_gui_value(window, "Hits that differ"), ==, "0 of 64 → 0 of 256");
    rl_gui_click(rl_gui_find(window, "Swap Sides"));
    g_assert_null(rl_gui_look_for(window, "Hits that differ"));
}

static void test_no_driver(void) {
    g_setenv("VK_DRIVER_FILES", "/no/such/driver.json", true);
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.side = 8}));
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    rl_gui_click(rl_gui_find(window, "Measure on This GPU"));
    rl_gui_expect_text(window, "It could not be measured: no Vulkan device was found");
    g_assert_null(rl_gui_look_for(window, "Use It Anyway"));
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/measure/advisor-and-summary", test_advisor_and_summary);
    g_test_add_func("/measure/heat-map", test_heat_map_gains_its_times);
    g_test_add_func("/measure/compare", test_compare);
    g_test_add_func("/measure/no-driver", test_no_driver);
    return rl_gui_run();
}

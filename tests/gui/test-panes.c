/* Every pane opens on every kind of capture, and fits the smallest window. */
#include "gui/harness.h"
#include "gui/registry.h"

static bool has_name(GtkWidget *control) {
    g_autofree char *text = GTK_IS_EDITABLE(control) ? g_strdup("") : rl_gui_text(control);
    return *text ||
           gtk_test_accessible_has_property(GTK_ACCESSIBLE(control),
                                            GTK_ACCESSIBLE_PROPERTY_LABEL) ||
           gtk_test_accessible_has_relation(GTK_ACCESSIBLE(control),
                                            GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static void assert_controls_have_names(GtkWidget *widget) {
    if (!gtk_widget_get_mapped(widget) || GTK_IS_SCROLLBAR(widget) ||
        GTK_IS_WINDOW_CONTROLS(widget))
        return;
    bool is_control = GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) ||
                      GTK_IS_CHECK_BUTTON(widget) || GTK_IS_DROP_DOWN(widget) ||
                      GTK_IS_EDITABLE(widget) || GTK_IS_RANGE(widget) || GTK_IS_SWITCH(widget);
    if (is_control && !has_name(widget))
        g_error("a %s in a %s has no accessible name", G_OBJECT_TYPE_NAME(widget),
                G_OBJECT_TYPE_NAME(gtk_widget_get_parent(widget)));
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !is_control;
         child = gtk_widget_get_next_sibling(child))
        assert_controls_have_names(child);
}

static void visit_every_pane(RlTestWindow *window, bool has_contents) {
    size_t count;
    const RlPaneInfo *panes = rl_registry_all(&count);
    g_assert_cmpuint(count, ==, RL_PANE_COUNT);
    for (size_t i = 0; i < count; i++) {
        RlPaneId id;
        g_assert_true(rl_pane_from_name(rl_pane_name(panes[i].id), &id));
        rl_gui_click(rl_gui_find(rl_gui_find(window, "Panes"), panes[i].title));
        g_assert_cmpint(rl_gui_location(window)->pane, ==, id);
        g_assert_true((rl_gui_pane(window) != NULL) == (has_contents || !panes[i].subject));
        g_autofree char *text = rl_gui_text(rl_gui_pane(window) ? rl_gui_pane(window) : window);
        if (rl_gui_pane(window))
            g_assert_cmpstr(text, !=, "");
        else
            rl_assert_contains(text, "This capture has no ");
        g_assert_cmpint(gtk_widget_get_width(window), <=, 1280);
        g_assert_cmpint(gtk_widget_get_height(window), <=, 720);
        assert_controls_have_names(window);
    }
}

static void test_demo(void) {
    g_autoptr(RlTestWindow) window = rl_gui_open(NULL);
    visit_every_pane(window, true);
}

static void test_driver_capture(void) {
    g_autofree char *path = rl_test_shared_path("rra/fixtures/amd_full_frame.rra");
    if (!path)
        return;
    g_autoptr(RlTestWindow) window = rl_gui_open(path);
    rl_gui_find(window, "measured");
    visit_every_pane(window, true);
}

static void test_empty_capture(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_capture_new(0, 0, 0, NULL));
    g_assert_cmpstr(rl_gui_value(window, "Total TLASes"), ==, "0");
    rl_gui_find(window, "This capture has no dispatches.");
    visit_every_pane(window, false);
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/panes/empty-capture", test_empty_capture);
    g_test_add_func("/panes/driver-capture", test_driver_capture);
    g_test_add_func("/panes/demo", test_demo);
    return rl_gui_run();
}

#include "analyze/frame/search.h"
#include "gui/viewer/drive.h"
#include "gui/viewer/node-row.h"
#include "present/describe/properties.h"
#include "support/scenes.h"

#define assert_selected(window, bits)                                                              \
    g_assert_cmphex(rl_viewer_members(rl_viewer_state(window)->selected), ==, bits)
#define assert_hidden(window, bits)                                                                \
    g_assert_cmphex(rl_viewer_members(rl_viewer_state(window)->hidden), ==, bits)
#define INSTANCE_1 "Instance 1: <b>Größe</b> & Co"

static GtkWidget *row_of(RlTestWindow *window, const char *title) {
    GtkWidget *found = rl_gui_find(rl_gui_find(window, "Nodes"), title);
    GtkWidget *around = gtk_widget_get_ancestor(found, RL_TYPE_NODE_ROW);
    return around ? around : rl_gui_find_type(found, RL_TYPE_NODE_ROW);
}

static bool row_is_selected(RlTestWindow *window, const char *title) {
    return gtk_widget_get_state_flags(gtk_widget_get_parent(row_of(window, title))) &
           GTK_STATE_FLAG_SELECTED;
}

static void test_selection_is_shared(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    uint32_t plain = rl_viewer_color(window, 2.6F, 0.3F);
    g_assert_null(rl_gui_look_for(rl_gui_find(window, "Nodes"), INSTANCE_1));
    rl_viewer_press(window, 2.5F, 0.3F, 1);
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 1);
    g_assert_true(row_is_selected(window, INSTANCE_1));
    g_assert_cmpstr(rl_gui_value(window, "Mask"), ==, "0x02");
    rl_assert_color(rl_viewer_color(window, 2.6F, 0.3F),
                    rl_color_mix(plain, RL_COLOR_SELECTION, 0.625F));

    rl_gui_click(row_of(window, "Instance 0: Tile"));
    assert_selected(window, 1 << 1);
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 0);
    g_assert_false(row_is_selected(window, INSTANCE_1));

    rl_gui_xdotool("keydown ctrl");
    rl_viewer_press(window, 6.8F, 0.5F, 1);
    rl_gui_click(row_of(window, "Instance 4: Tile"));
    rl_viewer_press(window, 0.5F, 0.3F, 1);
    rl_gui_xdotool("keyup ctrl");
    assert_selected(window, 1 << 3 | 1 << 7);
    rl_gui_find(window, "2 nodes are selected. This is one of them.");

    rl_viewer_press(window, 1.5F, 0.5F, 1);
    assert_selected(window, 0);
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, RL_NONE);
}

static void test_hide_and_isolate(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    uint32_t sky = rl_viewer_color(window, 1.5F, 0.3F);
    rl_viewer_press(window, 2.5F, 0.3F, 3);
    rl_viewer_click(window, "Hide");
    assert_hidden(window, 1 << 4);
    rl_assert_color(rl_viewer_color(window, 2.5F, 0.3F), sky);

    rl_gui_press_at(row_of(window, "Instance 2: Tile"), 100, 10, 3);
    rl_viewer_click(window, "Isolate");
    assert_hidden(window, 1 << 1 | 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7);
    rl_assert_color(rl_viewer_color(window, 0.5F, 0.3F), sky);

    GtkWidget *row = row_of(window, "Instance 0: Tile");
    rl_gui_click_at(row, gtk_widget_get_width(row) - 10, 10); /* Its eye. */
    assert_hidden(window, 1 << 3 | 1 << 4 | 1 << 6 | 1 << 7);
    assert_selected(window, 1 << 5);
    rl_viewer_click(window, "Show All");
    assert_hidden(window, 0);
}

static void test_from_instance_to_triangle_and_back(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    RlViewCamera before = rl_viewer_state(window)->camera;
    RlViewPoint at = rl_viewer_point(window, 6.25F, 0.5F);
    rl_gui_double_click_at(GTK_WIDGET(rl_viewer_view(window)), at.x, at.y);
    g_assert_cmpint(rl_gui_location(window)->pane, ==, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 1);

    rl_viewer_press(window, 0.25F, 0.75F, 1);
    g_assert_true(rl_gui_location(window)->geometry == 1 &&
                  rl_gui_location(window)->primitive == 0);
    g_assert_cmpstr(rl_gui_value(window, "Vertex 2"), ==, "0, 1, 0");
    g_assert_true(row_is_selected(window, "Triangle 0 of geometry 1"));

    rl_gui_keys("alt+Left");
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 3);
    assert_selected(window, 1 << 6);
    g_assert_cmpmem(rl_viewer_state(window)->camera.eye, sizeof before.eye, before.eye,
                    sizeof before.eye);
}

static void test_links_select_and_frame(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_test_row());
    rl_gui_go(window, rl_location_instance(0, 3));
    assert_selected(window, 1 << 6 | 1 << 7);
    g_assert_cmpfloat(rl_viewer_state(window)->camera.target[0], ==, 6.5);
    rl_gui_go(window, rl_location_primitive(1, 1, 1));
    assert_selected(window, 1 << 5);
    g_assert_cmpfloat(rl_viewer_state(window)->camera.target[2], ==, -1);
    rl_gui_go(window, rl_location_primitive(0, 0, 1));
    assert_selected(window, 1 << 1);
    g_assert_true(row_is_selected(window, "Triangles 0, 1"));
}

static void test_absences_are_explained(void) {
    RlBlas *blases[] = {rl_test_square(), rl_blas_new()};
    rl_blas_measure(blases[1]);
    const RlInstance instances[] = {rl_test_instance(0, 0, 0, 0),
                                    rl_test_instance(RL_NONE, 0, 0, 0),
                                    rl_test_instance(1, 0, 0, 0)};
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_test_capture(blases, 2, instances, 3));
    rl_gui_go(window, rl_location_instance(0, 1));
    rl_gui_find(window, "Instance 1 is not in the tree. Its state is: null.");
    g_assert_true(gtk_widget_has_css_class(row_of(window, "Instance 2 (empty BLAS)"), "error"));
    rl_gui_go(window, rl_location_structure((RlTarget){true, 1}));
    rl_gui_find(window, "This BLAS was built with no geometry data.");
    rl_gui_click(GTK_WIDGET(rl_viewer_view(window)));
    rl_gui_keys("f i space w Home");
    assert_selected(window, 0);
}

static void test_tree_by_keyboard(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    rl_gui_keys("ctrl+f Tab Home Down Down");
    assert_selected(window, 1 << 2);
    rl_gui_keys("Right Right shift+Down h");
    assert_hidden(window, 1 << 4 | 1 << 5);
    rl_gui_keys("Left");
    assert_selected(window, 1 << 2);
    rl_gui_keys("shift+h Left");
    assert_hidden(window, 0);
    g_assert_null(rl_gui_look_for(rl_gui_find(window, "Nodes"), INSTANCE_1));
    rl_gui_keys("i f");
    assert_hidden(window, 1 << 1 | 1 << 3);
    g_assert_cmpfloat(rl_viewer_state(window)->camera.target[0], ==, 4.5);
    rl_gui_keys("u Escape");
    g_assert_true(!rl_viewer_state(window)->hidden && !rl_viewer_state(window)->selected);

    rl_gui_keys("ctrl+f");
    rl_gui_type("tile\r"); /* Return does not wait for the matches. */
    rl_gui_find(window, "3 matches");
    rl_gui_keys("Down");
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 4);
    rl_gui_keys("Return");
    g_assert_true(rl_gui_location(window)->pane == RL_PANE_BLAS_VIEWER &&
                  rl_gui_location(window)->blas == 0);
}

static void test_selecting_relatives(void) {
    g_autoptr(RlTestWindow) window = rl_viewer_open(rl_gui_show(rl_test_row()));
    rl_viewer_press(window, 6.8F, 0.5F, 3);
    g_assert_cmpstr(rl_gui_value(window, "Leaves"), ==, "2");
    g_assert_cmpstr(rl_gui_value(window, "Parent"), ==, "Box 2");
    rl_viewer_click(window, "Select All Its Leaves");
    assert_selected(window, 1 << 6 | 1 << 7);
    rl_gui_keys("p h ctrl+a slash");
    assert_selected(window, 1 << 1 | 1 << 3);
    g_assert_null(rl_gui_look_for(rl_gui_find(window, "Nodes"), INSTANCE_1));
    rl_gui_keys("asterisk");
    rl_gui_find(rl_gui_find(window, "Nodes"), INSTANCE_1);
}

static void test_search(void) {
    static const struct {
        bool is_blas;
        const char *query;
        uint64_t nodes;
    } cases[] = {
        {false, "3", 1 << 6 | 1 << 7},
        {false, "2", 1 << 2 | 1 << 5},
        {false, " Inst 2 ", 1 << 5},
        {false, "instance #2", 1 << 5},
        {false, "box 2", 1 << 2},
        {false, "GRÖSSE", 1 << 4 | 1 << 6 | 1 << 7},
        {false, "0x200000", 1 << 1 | 1 << 3 | 1 << 5},
        {false, "0X7080", 1 << 2},
        {false, "box", 1 << 0 | 1 << 2},
        {false, "99999999999", 0},
        {true, "triangle 0", 1 << 2 | 1 << 3 | 1 << 4},
        {true, "1", 1 << 1 | 1 << 5},
    };
    g_autoptr(RlCapture) capture = rl_test_row();
    RlTree *tree = capture->tlases[0]->base.driver_tree;
    tree->node_base = 0x7000;
    tree->node_offsets = g_new(uint32_t, tree->node_count);
    for (uint32_t i = 0; i < tree->node_count; i++)
        tree->node_offsets[i] = i * 64;
    g_autoptr(RlAnalysis) analysis = rl_analysis_new(capture, NULL, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RlViewedStructure) viewed = rl_viewed_structure_new(
            analysis, (RlTarget){cases[i].is_blas, cases[i].is_blas}, NULL, NULL);
        g_auto(RlVector) found = {0};
        g_assert_true(
            rl_search_nodes(viewed->scene, viewed->target, cases[i].query, &found, NULL, NULL));
        uint64_t nodes = 0;
        for (size_t k = 0; k < found.count; k++)
            nodes |= UINT64_C(1) << ((const uint32_t *)found.items)[k];
        g_test_message("%s", cases[i].query);
        g_assert_cmphex(nodes, ==, cases[i].nodes);
    }

    /* No driver gave an address to the nodes of a tree that Raylens exported. */
    g_autoptr(RlViewedStructure) viewed =
        rl_viewed_structure_new(analysis, (RlTarget){0}, NULL, NULL);
    g_autofree char *title = rl_node_title(viewed->scene, viewed->target, 2);
    g_assert_true(g_str_has_suffix(title, "7080"));
    tree->modelled = true;
    g_autofree char *exported = rl_node_title(viewed->scene, viewed->target, 2);
    g_assert_null(strstr(exported, "0x"));
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/viewer/selection-is-shared", test_selection_is_shared);
    g_test_add_func("/viewer/hide-and-isolate", test_hide_and_isolate);
    g_test_add_func("/viewer/from-instance-to-triangle-and-back",
                    test_from_instance_to_triangle_and_back);
    g_test_add_func("/viewer/links-select-and-frame", test_links_select_and_frame);
    g_test_add_func("/viewer/absences-are-explained", test_absences_are_explained);
    g_test_add_func("/viewer/tree-by-keyboard", test_tree_by_keyboard);
    g_test_add_func("/viewer/search", test_search);
    g_test_add_func("/viewer/selecting-relatives", test_selecting_relatives);
    return rl_gui_run();
}

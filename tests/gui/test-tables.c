/* The table view, through the panes that are one table. */
#include "gui/harness.h"
#include "gui/sample.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/thumbnail.h"
#include "support/scenes.h"

static RlTableView *go_to_table(RlTestWindow *window, RlLocation link, RlPaneId pane) {
    link.pane = pane;
    rl_gui_go(window, link);
    return RL_TABLE_VIEW(rl_gui_find_type(rl_gui_pane(window), RL_TYPE_TABLE_VIEW));
}

static void assert_order(RlTableView *view, const char *expected) {
    g_autoptr(GString) order = g_string_new(NULL);
    for (uint32_t i = 0; i < rl_table_view_shown_rows(view); i++)
        g_string_append_printf(order, "%u", rl_table_view_row_at(view, i));
    g_assert_cmpstr(order->str, ==, expected);
}

static void test_sort_filter_copy_export(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_sample_capture());
    RlTableView *view = go_to_table(window, rl_location_instance(0, 1), RL_PANE_TLAS_INSTANCES);
    GtkWidget *table = GTK_WIDGET(view);
    assert_order(view, "01234");
    rl_gui_click(rl_gui_find(table, "Custom index"));
    assert_order(view, "13042");
    rl_gui_click(rl_gui_find(table, "Custom index"));
    assert_order(view, "24031");
    g_assert_cmpuint(rl_table_view_selected_row(view), ==, 1);
    g_autofree char *cells = rl_gui_text(table);
    g_assert_true(strstr(cells, "\n50\n") < strstr(cells, "\n10\n"));

    rl_gui_click(rl_gui_find(table, "50"));
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 2);
    rl_gui_keys("shift+Down ctrl+c");
    g_autofree char *copied = rl_gui_clipboard();
    rl_assert_contains(copied, "\t50\t");
    rl_assert_contains(copied, "\t40\t");
    g_assert_null(strstr(copied, "\t30\t"));

    rl_gui_keys("ctrl+f");
    rl_gui_type("FENCE");
    assert_order(view, "231");
    rl_gui_find(table, "3 of 5 rows");
    g_autofree char *path = rl_test_path("fences.csv");
    rl_gui_click(rl_gui_find(table, "Table Menu"));
    rl_gui_click(rl_gui_find(table, "Export as CSV…"));
    rl_gui_choose_file(path);
    g_autofree char *csv = NULL;
    g_assert_true(g_file_get_contents(path, &csv, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(csv), "\n", -1);
    g_assert_cmpuint(g_strv_length(lines), ==, 4);
    g_assert_true(g_str_has_prefix(lines[0], "index,") && g_str_has_prefix(lines[1], "2,") &&
                  g_str_has_prefix(lines[3], "1,"));

    rl_gui_keys("ctrl+f");
    rl_gui_type("absent");
    rl_gui_find(table, "No Matching Rows");
    go_to_table(window, rl_location_instance(0, 0), RL_PANE_TLAS_INSTANCES);
    assert_order(view, "24031");
    g_assert_cmpuint(rl_table_view_selected_row(view), ==, 0);
}

static void assert_at(RlTestWindow *window, RlPaneId pane) {
    g_assert_cmpstr(rl_pane_name(rl_gui_location(window)->pane), ==, rl_pane_name(pane));
}

static void test_route_to_a_triangle_and_back(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_sample_capture());
    rl_gui_click(rl_gui_find(window, "Yard"));
    rl_gui_click(rl_gui_find(window, "TLAS Instances"));
    rl_gui_double_click_at(rl_gui_find(rl_gui_pane(window), "50"), 2, 2);
    assert_at(window, RL_PANE_TLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 2);

    rl_gui_click(rl_gui_find(window, "Back"));
    rl_gui_click(rl_gui_find(rl_gui_pane(window), "0x300000"));
    assert_at(window, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 1);

    rl_gui_click(rl_gui_find(window, "BLAS Triangles"));
    rl_gui_find(window, "3 rows");
    rl_gui_click(rl_gui_find(rl_gui_pane(window), "yes"));
    rl_gui_keys("Down Down Return");
    assert_at(window, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->primitive, ==, 2);

    const RlPaneId way_back[] = {RL_PANE_BLAS_TRIANGLES, RL_PANE_BLAS_VIEWER,
                                 RL_PANE_TLAS_INSTANCES, RL_PANE_TLAS_VIEWER, RL_PANE_SUMMARY};
    for (size_t i = 0; i < G_N_ELEMENTS(way_back); i++) {
        rl_gui_press_at(window, 600, 400, 8);
        assert_at(window, way_back[i]);
    }
    g_assert_false(gtk_widget_is_sensitive(rl_gui_find(window, "Back")));
    rl_gui_keys("alt+Right alt+Right");
    assert_at(window, RL_PANE_TLAS_INSTANCES);
    g_assert_cmpuint(rl_gui_location(window)->instance, ==, 2);
}

static void test_menu_follows_links(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_sample_capture());
    go_to_table(window, rl_location_instance(0, 0), RL_PANE_TLAS_INSTANCES);
    rl_gui_press_at(rl_gui_find(rl_gui_pane(window), "50"), 2, 2, 3);
    rl_gui_click(rl_gui_find(window, "Go to BLAS 1"));
    assert_at(window, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 1);

    go_to_table(window, rl_location_instance(0, 2), RL_PANE_TLAS_INSTANCES);
    rl_gui_click(rl_gui_find(rl_gui_pane(window), "30"));
    rl_gui_keys("Menu");
    rl_gui_click(rl_gui_find(window, "Go to BLAS 0"));
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 0);
}

static bool is_drawn(GdkPaintable *picture) {
    GtkSnapshot *snapshot = gtk_snapshot_new();
    gdk_paintable_snapshot(picture, snapshot, 8, 8);
    g_autoptr(GskRenderNode) node = gtk_snapshot_free_to_node(snapshot);
    return node != NULL;
}

static void test_blas_list(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_sample_capture());
    GtkWidget *table =
        GTK_WIDGET(go_to_table(window, rl_location_instance(0, RL_NONE), RL_PANE_BLAS_LIST));
    GtkWidget *image =
        rl_gui_find_type(rl_gui_find_type(table, GTK_TYPE_LIST_VIEW), GTK_TYPE_IMAGE);
    GdkPaintable *picture = gtk_image_get_paintable(GTK_IMAGE(image));
    g_assert_true(RL_IS_THUMBNAIL(picture) && is_drawn(picture));
    g_assert_null(rl_gui_look_for(table, "Spare"));
    rl_gui_click(rl_gui_find(table, "All BLASes"));
    rl_gui_find(table, "Spare");
}

static void test_overlapping_pairs(void) {
    RlBlas *cube = rl_test_procedural_blas(&(RlBox){{0, 0, 0}, {1, 1, 1}}, 1);
    RlInstance instances[] = {rl_test_instance(0, 0, 0, 0), rl_test_instance(0, 0.25F, 0, 0),
                              rl_test_instance(0, 9, 0, 0)};
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_test_capture(&cube, 1, instances, 3));
    RlTableView *view = go_to_table(window, rl_location_instance(0, 2), RL_PANE_TLAS_INSTANCES);
    rl_gui_click(rl_gui_find(window, "Overlapping pairs"));
    rl_gui_find(window, "1 row");
    rl_gui_click(rl_gui_find(window, "Overlapping pairs"));
    rl_gui_click(rl_gui_find(window, "Instance"));
    rl_gui_click(rl_gui_find(window, "Instance"));
    assert_order(view, "210");
    g_assert_cmpuint(rl_table_view_selected_row(view), ==, 2);
}

static void test_far_row_is_scrolled_to(void) {
    g_autoptr(RlTestWindow) window = rl_gui_show(rl_sample_crowd(2, 7, 5000));
    RlTableView *view = go_to_table(window, rl_location_instance(1, 4321), RL_PANE_TLAS_INSTANCES);
    g_assert_cmpuint(rl_table_view_selected_row(view), ==, 4321);
    graphene_rect_t cell;
    g_assert_true(gtk_widget_compute_bounds(rl_gui_find(GTK_WIDGET(view), "4321"), window, &cell));
    g_assert_true(cell.origin.y > 0 && cell.origin.y < 720);
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/tables/sort-filter-copy-export", test_sort_filter_copy_export);
    g_test_add_func("/tables/route-to-a-triangle-and-back", test_route_to_a_triangle_and_back);
    g_test_add_func("/tables/menu-follows-links", test_menu_follows_links);
    g_test_add_func("/tables/blas-list", test_blas_list);
    g_test_add_func("/tables/overlapping-pairs", test_overlapping_pairs);
    g_test_add_func("/tables/far-row-is-scrolled-to", test_far_row_is_scrolled_to);
    return rl_gui_run();
}

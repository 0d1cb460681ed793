/* The Compare pane. */
#include "analyze/compare/yard.h"
#include "analyze/frame/lit-scene.h"
#include "gui/harness.h"
#include "gui/widgets/legend-view.h"
#include "gui/widgets/table-view.h"
#include "present/report/table-writer.h"

#define MARKER "<b>Sun</b> & \"sky\""

static void open_baseline(RlTestWindow *window, const char *path) {
    rl_gui_go(window, rl_location_pane(RL_PANE_COMPARE));
    rl_gui_click(rl_gui_find(window, "Open Baseline…"));
    rl_gui_choose_file(path);
}

static bool has_picture(RlTestWindow *window, const char *name) {
    return gtk_picture_get_paintable(GTK_PICTURE(rl_gui_find(window, name))) != NULL;
}

static void test_compare_swap_and_follow(void) {
    g_autofree char *path = save_capture(yard_new((Yard){.marker = MARKER}), "good.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.worse = true, .marker = MARKER}));
    open_baseline(window, path);
    rl_gui_find(window, "Before: good.rlcap");
    rl_gui_expect_text(window, MARKER ": loops +");
    g_assert_cmpstr(rl_gui_value(window, "Rays"), ==, "2,304 (no change)");
    g_assert_true(has_picture(window, "Difference heat map"));
    g_assert_cmpint(gtk_widget_get_height(rl_gui_find_type(window, RL_TYPE_LEGEND_VIEW)), >, 20);
    g_assert_cmpint(gtk_widget_get_width(window), <=, 1280);

    rl_gui_click(rl_gui_find(window, "Swap Sides"));
    rl_gui_find(window, "After: good.rlcap");
    rl_gui_expect_text(window, MARKER ": loops -");

    rl_gui_click(rl_gui_find(window, "Structures"));
    g_assert_null(rl_gui_look_for(window, "BLAS 1: Crates"));
    rl_gui_click(rl_gui_find(window, "Show Unchanged"));
    rl_gui_find(window, "BLAS 1: Crates");
    rl_gui_click_at(rl_gui_find(window, "BLAS 2: Fence"), 12, 8);
    g_assert_cmpint(rl_gui_location(window)->pane, ==, RL_PANE_BLAS_VIEWER);
    g_assert_cmpuint(rl_gui_location(window)->blas, ==, 2);
}

static void test_bad_and_remembered_baseline(void) {
    g_autofree char *path = save_capture(yard_new((Yard){.side = 8}), "small.rlcap");
    RlTestWindow *first = rl_gui_show(yard_new((Yard){0}));
    open_baseline(first, path);
    g_autofree char *bad = rl_test_write("bad.rlcap", "no capture", -1);
    open_baseline(first, bad);
    rl_gui_expect_text(first, "bad.rlcap");
    rl_gui_find(first, "Before: small.rlcap");
    rl_gui_close(first);

    g_autoptr(RlTestWindow) window = rl_gui_show_again(yard_new((Yard){0}));
    rl_gui_go(window, rl_location_pane(RL_PANE_COMPARE));
    rl_gui_click(rl_gui_find(window, "Compare with small.rlcap"));
    rl_gui_find(window, "The dispatches differ in size.");
    g_assert_true(has_picture(window, "Before heat map"));
    g_assert_false(has_picture(window, "Difference heat map"));
}

static bool ends_in_launches_without_rays(RlTestWindow *window) {
    GdkTexture *map =
        GDK_TEXTURE(gtk_picture_get_paintable(GTK_PICTURE(rl_gui_find(window, "After heat map"))));
    size_t width = (size_t)gdk_texture_get_width(map),
           size = width * (size_t)gdk_texture_get_height(map);
    g_autofree uint32_t *pixels = g_new(uint32_t, size);
    gdk_texture_download(map, (guchar *)pixels, width * sizeof *pixels);
    return pixels[size - 1] == RL_COLOR_NO_RAY;
}

/* Of the one dispatch's rays, 160 shadow rays become 208, and 32 bounces go. */
static void test_changes_by_kind(void) {
    g_autofree char *path = save_capture(LIT_SCENE(10, 2), "lit.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_show(LIT_SCENE(13, .line_shift = 2));
    open_baseline(window, path);
    rl_gui_expect_text(window, "Loop count, by kind of ray");
    rl_gui_expect_text(window, "Bounce rays from path.rgen:20 (removed)");
    g_assert_cmpint(gtk_widget_get_width(window), <=, 1280);

    g_assert_false(ends_in_launches_without_rays(window));
    gtk_drop_down_set_selected(GTK_DROP_DOWN(rl_gui_find(window, "Kind of ray in the maps")), 2);
    rl_gui_settle();
    g_assert_true(ends_in_launches_without_rays(window));

    rl_gui_click(rl_gui_find(window, "Kinds"));
    RlTable *table =
        rl_table_view_table(RL_TABLE_VIEW(rl_gui_find_type(window, RL_TYPE_TABLE_VIEW)));
    g_autofree char *csv = rl_table_to_string(table, NULL, 0, RL_TABLE_CSV, NULL, NULL);
    g_assert_cmpuint(rl_table_rows(table), ==, 3);
    rl_assert_contains(csv, ",Lighting,0.3,160,208,0,0,");
    rl_assert_contains(csv, ",Shadow rays from lighting.rchit:88,");
    rl_assert_contains(csv, ",Lighting,-1,32,,1,,");
    rl_gui_click_at(rl_gui_find(window, "Shadow rays from lighting.rchit:90"), 12, 8);
    g_assert_cmpint(rl_gui_location(window)->pane, ==, RL_PANE_RAY_DISPATCHES);
    g_assert_cmpuint(rl_gui_location(window)->kind, ==, 1);
}

static void test_a_stand_in_for_memory_says_so(void) {
    RlCapture *measured = yard_new((Yard){.side = 8});
    measured->blases[0]->base.build.size = 4096;
    g_autofree char *path = save_capture(measured, "measured.rlcap");
    g_autoptr(RlTestWindow) window = rl_gui_show(yard_new((Yard){.side = 8}));
    open_baseline(window, path);
    rl_assert_contains(rl_gui_value(window, "Memory, rebuilt"), "(no change)");
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/compare/swap-and-follow", test_compare_swap_and_follow);
    g_test_add_func("/compare/bad-and-remembered-baseline", test_bad_and_remembered_baseline);
    g_test_add_func("/compare/changes-by-kind", test_changes_by_kind);
    g_test_add_func("/compare/a-stand-in-for-memory", test_a_stand_in_for_memory_says_so);
    return rl_gui_run();
}

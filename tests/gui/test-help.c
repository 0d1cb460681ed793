/* The manual in the window. */
#include "gui/harness.h"

static GtkWidget *open_help(void) {
    rl_gui_keys("F1");
    GtkWidget *help = rl_gui_dialog("Raylens Help");
    rl_gui_focus(help);
    return help;
}

static void test_links_and_back(void) {
    g_autoptr(RlTestWindow) window = rl_gui_new_window();
    GtkWidget *help = open_help();
    rl_gui_click_at(rl_gui_find(help, "Gate a frame in CI"), 10, 8);
    rl_gui_find(help, "How do I gate a frame in CI?");

    gtk_widget_activate_action(help, "help.open", "s", "check.md#budgets");
    rl_gui_settle();
    graphene_rect_t heading;
    g_assert_true(gtk_widget_compute_bounds(rl_gui_find(help, "Budgets"), help, &heading));
    g_assert_cmpfloat_with_epsilon(heading.origin.y, 70, 40);

    rl_gui_keys("alt+Left");
    rl_gui_find(help, "How do I gate a frame in CI?");
    rl_gui_click(rl_gui_find(help, "Contents"));
    rl_gui_find(help, "The Raylens manual");
    gtk_widget_activate_action(window, "win.help", NULL);
    rl_gui_keys("Escape");
    g_assert_null(rl_gui_dialog("Raylens Help"));
}

/* A page or a picture that is not built in is a fatal warning, and so is bad markup. */
static void test_every_page_is_built_in(void) {
    G_GNUC_UNUSED g_autoptr(RlTestWindow) window = rl_gui_new_window();
    GtkWidget *help = open_help();
    g_autofree char *docs = rl_test_source_path("docs");
    g_autoptr(GDir) folder = g_dir_open(docs, 0, NULL);
    for (const char *file; (file = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(docs, file, NULL), *text = NULL;
        if (!g_str_has_suffix(file, ".md"))
            continue;
        g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
        gtk_widget_activate_action(help, "help.open", "s", file);
        rl_gui_settle();
        rl_gui_find(help, g_strdelimit(text, "\n", '\0') + strlen("# "));
        gtk_widget_activate_action(help, "help.back", NULL);
    }
}

int main(int argc, char **argv) {
    rl_gui_init(&argc, &argv);
    g_test_add_func("/help/links-and-back", test_links_and_back);
    g_test_add_func("/help/every-page-is-built-in", test_every_page_is_built_in);
    return rl_gui_run();
}

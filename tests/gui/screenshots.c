/* screenshots FOLDER WIDTH HEIGHT [FILE]: saves every page of the window, light and dark, as
 * FOLDER/NAME.png and FOLDER/NAME-dark.png. Without a file it shows the demo. */
#include "gui/harness.h"
#include "gui/registry.h"

enum { LAUNCH_ON_THE_BRIDGE = 200 * 640 + 320 }; /* In the demo. */

static void save(RlTestWindow *window, const char *folder, const char *name, bool dark) {
    g_autofree char *path = g_strdup_printf("%s/%s%s.png", folder, name, dark ? "-dark" : "");
    rl_gui_screenshot(window, path);
}

static void save_panes(RlTestWindow *window, const char *folder, bool dark) {
    size_t count;
    const RlPaneInfo *panes = rl_registry_all(&count);
    rl_gui_set_dark(dark);
    for (size_t i = 0; i < count; i++) {
        RlLocation link = rl_location_pane(panes[i].id);
        if (link.pane == RL_PANE_RAY_INSPECTOR)
            link.launch = LAUNCH_ON_THE_BRIDGE;
        rl_gui_go(window, link);
        save(window, folder, rl_pane_name(panes[i].id), dark);
    }
}

static void save_what_if(RlTestWindow *window, const char *folder) {
    rl_gui_go(window, rl_location_pane(RL_PANE_ADVISOR));
    GtkWidget *button = rl_gui_look_for(window, "Try this fix");
    if (!button)
        return;
    g_signal_emit_by_name(button, "clicked");
    rl_gui_settle();
    save(window, folder, "what-if", false);
}

static void save_help(RlTestWindow *window, const char *folder) {
    gtk_widget_activate_action(window, "win.help", NULL);
    GtkWidget *help = rl_gui_dialog("Raylens Help");
    gtk_widget_activate_action(help, "help.open", "s", "window.md");
    rl_gui_settle();
    save(help, folder, "help", false);
    gtk_window_destroy(GTK_WINDOW(help));
}

int main(int argc, char **argv) {
    if (argc < 4 || argc > 5) {
        g_printerr("usage: screenshots FOLDER WIDTH HEIGHT [FILE]\n");
        return 2;
    }
    rl_gui_init(&argc, &argv);
    RlTestWindow *window = rl_gui_open(argv[4]);
    rl_gui_resize(window, (int)g_ascii_strtoll(argv[2], NULL, 10),
                  (int)g_ascii_strtoll(argv[3], NULL, 10));
    rl_gui_xdotool("mousemove 1939 1099");
    save_panes(window, argv[1], false);
    save_what_if(window, argv[1]);
    save_help(window, argv[1]);
    save_panes(window, argv[1], true);
    gtk_widget_activate_action(window, "win.close-capture", NULL);
    save(window, argv[1], "welcome", true);
    rl_gui_set_dark(false);
    gtk_widget_activate_action(window, "win.record", NULL);
    save(window, argv[1], "record", false);
    rl_gui_close(window);
    rl_gui_finish();
    return 0;
}

#include "gui/application.h"

#include "gui/settings.h"
#include "gui/task.h"
#include "gui/window/shortcuts.h"

#define PATIENCE_MICROSECONDS (3 * G_TIME_SPAN_SECOND)

/* libadwaita loads the style.css at the top by itself. */
static void load_folder_styles(void) {
    g_auto(GStrv) children = g_resources_enumerate_children(RL_RESOURCE_PREFIX, 0, NULL);
    for (char **child = children; child && *child; child++) {
        g_autofree char *path = g_strconcat(RL_RESOURCE_PREFIX "/", *child, "style.css", NULL);
        if (!g_resources_get_info(path, 0, NULL, NULL, NULL))
            continue;
        g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
        gtk_css_provider_load_from_resource(provider, path);
        gtk_style_context_add_provider_for_display(gdk_display_get_default(),
                                                   GTK_STYLE_PROVIDER(provider),
                                                   GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
    }
}

static void apply_style(void) {
    adw_style_manager_set_color_scheme(adw_style_manager_get_default(),
                                       (AdwColorScheme)g_settings_get_enum(rl_settings(), "style"));
}

static void on_startup(GtkApplication *application) {
    load_folder_styles();
    gtk_window_set_default_icon_name(RL_APP_ID);
    g_autoptr(GAction) style = g_settings_create_action(rl_settings(), "style");
    g_action_map_add_action(G_ACTION_MAP(application), style);
    g_signal_connect(rl_settings(), "changed::style", G_CALLBACK(apply_style), NULL);
    apply_style();
    rl_shortcuts_install(application);
}

GtkApplication *rl_application_new(void) {
    g_set_application_name("Raylens");
    /* A process for each window: captures are large, and one may be replaced on its own. */
    AdwApplication *application = adw_application_new(RL_APP_ID, G_APPLICATION_NON_UNIQUE);
    g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
    return GTK_APPLICATION(application);
}

void rl_application_finish(void) {
    gint64 until = g_get_monotonic_time() + PATIENCE_MICROSECONDS;
    while (rl_tasks_busy() && g_get_monotonic_time() < until)
        if (!g_main_context_iteration(NULL, FALSE))
            g_usleep(5000);
    rl_settings_close();
}

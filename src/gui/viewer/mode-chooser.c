#include "gui/viewer/mode-chooser.h"

#include "gui/widgets/basics.h"
#include "present/render/view-modes.h"

enum { SHARED_COLUMN_ROWS = 6 }; /* A column with fewer also takes the next group. */

static GtkWidget *new_choice(const RlViewMode *mode, GtkWidget *popover) {
    GtkWidget *button = gtk_toggle_button_new();
    gtk_button_set_child(GTK_BUTTON(button), rl_label_new(mode->title, NULL));
    rl_add_classes(button, "flat mode-choice");
    rl_set_accessible_name(button, mode->title);
    gtk_widget_set_tooltip_text(button, mode->description);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", mode->name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "settings.mode");
    g_signal_connect_data(button, "clicked", G_CALLBACK(gtk_popover_popdown), popover, NULL,
                          G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    return button;
}

GtkWidget *rl_mode_chooser_new(bool is_blas) {
    GtkWidget *popover = gtk_popover_new(), *columns = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_popover_set_child(GTK_POPOVER(popover), columns);
    size_t count;
    const RlViewMode *modes = rl_view_modes(&count);
    const char *group = "";
    GtkWidget *column = NULL;
    unsigned rows = 0;
    for (const RlViewMode *mode = modes; mode < modes + count; mode++) {
        if (!rl_view_mode_applies(mode, is_blas))
            continue;
        if (strcmp(mode->group, group) != 0) {
            group = mode->group;
            if (!column || rows >= (is_blas ? 0 : SHARED_COLUMN_ROWS)) {
                column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
                gtk_box_append(GTK_BOX(columns), column);
                rows = 0;
            }
            gtk_box_append(GTK_BOX(column), rl_label_new(group, "heading mode-group"));
        }
        gtk_box_append(GTK_BOX(column), new_choice(mode, popover));
        rows++;
    }
    return popover;
}

GMenuModel *rl_colormap_menu_new(void) {
    GMenu *menu = g_menu_new();
    for (RlColormap colormap = 0; colormap < RL_COLORMAP_COUNT; colormap++) {
        g_autofree char *action =
            g_strconcat("settings.colormap::", rl_colormap_name(colormap), NULL);
        g_menu_append(menu, rl_colormap_title(colormap), action);
    }
    return G_MENU_MODEL(menu);
}

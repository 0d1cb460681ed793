#include "gui/window/welcome.h"

#include "base/text.h"
#include "gui/settings.h"
#include "gui/widgets/basics.h"

enum { MOST_RECENT_FILES = 5 };

struct _RlWelcome {
    AdwBin parent;
    GtkListBox *recent;
};

G_DEFINE_FINAL_TYPE(RlWelcome, rl_welcome, ADW_TYPE_BIN)

static GStrv recent_files(void) {
    GStrv paths = NULL;
    g_settings_get(rl_settings(), "recent-files", "^aay", &paths);
    return paths;
}

static void remove_recent_file(const char *path, bool puts_first) {
    g_auto(GStrv) before = recent_files();
    const char *paths[MOST_RECENT_FILES + 1] = {puts_first ? path : NULL};
    size_t count = puts_first ? 1 : 0;
    for (char **old = before; *old && count < MOST_RECENT_FILES; old++)
        if (!g_str_equal(*old, path))
            paths[count++] = *old;
    g_settings_set(rl_settings(), "recent-files", "^aay", paths);
}

void rl_recent_files_add(const char *path) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    remove_recent_file(absolute, true);
}

static void forget(GtkListBoxRow *row) {
    GtkWidget *list = gtk_widget_get_parent(GTK_WIDGET(row));
    GVariant *path = gtk_actionable_get_action_target_value(GTK_ACTIONABLE(row));
    remove_recent_file(g_variant_get_bytestring(path), false);
    gtk_list_box_remove(GTK_LIST_BOX(list), GTK_WIDGET(row));
    gtk_widget_set_visible(list, gtk_widget_get_first_child(list) != NULL);
}

static GtkWidget *make_row(const char *path) {
    g_autofree char *shown = rl_text_from_path(path);
    g_autofree char *name = g_path_get_basename(shown);
    g_autofree char *folder = g_path_get_dirname(shown);
    GtkWidget *title = rl_line_new(name, NULL);
    GtkWidget *place =
        g_object_new(GTK_TYPE_LABEL, "label", folder, "ellipsize", PANGO_ELLIPSIZE_START,
                     "max-width-chars", 1, "hexpand", TRUE, "xalign", 1.0, NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(title), 36);
    rl_add_classes(place, "dim-label caption");
    GtkWidget *box = rl_hbox_new(18, NULL, title, place, NULL);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "tooltip-text", shown, NULL);
    GtkWidget *button = rl_icon_button_new("window-close-symbolic", "Remove from the List");
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(forget), row);
    gtk_box_append(GTK_BOX(box), button);
    gtk_widget_add_css_class(row, "recent-file");
    rl_set_accessible_name(row, name);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", path);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
    return row;
}

static void rl_welcome_map(GtkWidget *widget) {
    RlWelcome *self = RL_WELCOME(widget);
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->recent, 0));)
        gtk_list_box_remove(self->recent, GTK_WIDGET(row));
    g_auto(GStrv) paths = recent_files();
    for (size_t i = 0; i < MOST_RECENT_FILES && paths[i]; i++)
        gtk_list_box_append(self->recent, make_row(paths[i]));
    gtk_widget_set_visible(GTK_WIDGET(self->recent), paths[0] != NULL);
    GTK_WIDGET_CLASS(rl_welcome_parent_class)->map(widget);
}

static void rl_welcome_class_init(RlWelcomeClass *class) {
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    widget->map = rl_welcome_map;
    gtk_widget_class_set_template_from_resource(widget, RL_RESOURCE_PREFIX "/welcome.ui");
    gtk_widget_class_bind_template_child(widget, RlWelcome, recent);
}

static void rl_welcome_init(RlWelcome *self) {
    gtk_widget_init_template(GTK_WIDGET(self));
}

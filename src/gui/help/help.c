#include "gui/help/help.h"

#include "gui/help/markdown.h"
#include "gui/widgets/basics.h"

#include <adwaita.h>

#define CONTENTS "README.md"

enum { WIDTH = 940, HEIGHT = 700 };

/* Each page that was visited is a child of the stack, so Back finds it scrolled as it was left. */
#define RL_TYPE_HELP rl_help_get_type()
G_DECLARE_FINAL_TYPE(RlHelp, rl_help, RL, HELP, AdwWindow)

struct _RlHelp {
    AdwWindow parent;
    GtkStack *pages;
};

G_DEFINE_FINAL_TYPE(RlHelp, rl_help, ADW_TYPE_WINDOW)

static gboolean scroll_to_heading(GtkWidget *heading, GdkFrameClock *clock, void *page) {
    graphene_rect_t bounds;
    if (gtk_widget_get_height(heading) == 0 || !gtk_widget_compute_bounds(heading, page, &bounds))
        return G_SOURCE_CONTINUE; /* It is not laid out yet. */
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(page), bounds.origin.y - 12);
    return G_SOURCE_REMOVE;
}

static void show_last_page(RlHelp *self) {
    GtkWidget *page = gtk_widget_get_last_child(GTK_WIDGET(self->pages));
    gtk_stack_set_visible_child(self->pages, page);
    gtk_widget_grab_focus(page);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "help.back",
                                  gtk_widget_get_prev_sibling(page) != NULL);
}

static gboolean follow_link(void *help, const char *link) {
    RlHelp *self = help;
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    const char *file =
        *parts[0] ? parts[0] : gtk_widget_get_name(gtk_stack_get_visible_child(self->pages));
    g_autofree char *path = g_strconcat(RL_MANUAL_RESOURCES, file, NULL);
    g_autoptr(GBytes) markdown = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
    g_return_val_if_fail(markdown != NULL, TRUE);

    GtkWidget *blocks = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    rl_markdown_append(GTK_BOX(blocks), g_bytes_get_data(markdown, NULL), follow_link, self);
    GtkWidget *page = rl_page_new(blocks, WIDTH);
    gtk_widget_set_name(page, file);
    /* At its minimum height, a picture would vanish. */
    GtkWidget *viewport = gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(page));
    g_object_set(viewport, "vscroll-policy", GTK_SCROLL_NATURAL, NULL);
    gtk_stack_add_child(self->pages, page);
    show_last_page(self);
    for (GtkWidget *block = gtk_widget_get_first_child(blocks); block;
         block = gtk_widget_get_next_sibling(block))
        if (g_strcmp0(gtk_widget_get_name(block), parts[1]) == 0)
            gtk_widget_add_tick_callback(block, scroll_to_heading, page, NULL);
    return TRUE;
}

static void go_back(GtkWidget *help, const char *action, GVariant *parameter) {
    RlHelp *self = RL_HELP(help);
    gtk_window_set_focus(GTK_WINDOW(self), NULL);
    gtk_stack_remove(self->pages, gtk_widget_get_last_child(GTK_WIDGET(self->pages)));
    show_last_page(self);
}

static void open_link(GtkWidget *help, const char *action, GVariant *link) {
    follow_link(help, g_variant_get_string(link, NULL));
}

static void rl_help_class_init(RlHelpClass *class) {
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget, "help.back", NULL, go_back);
    gtk_widget_class_install_action(widget, "help.open", "s", open_link);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Left, GDK_ALT_MASK, "help.back", NULL);
    gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void rl_help_init(RlHelp *self) {
    GtkWidget *back = rl_icon_button_new("go-previous-symbolic", "Back");
    GtkWidget *contents = gtk_button_new_with_label("Contents");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(back), "help.back");
    gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(contents), "help.open('" CONTENTS "')");
    GtkWidget *header = adw_header_bar_new(), *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    adw_header_bar_pack_start(ADW_HEADER_BAR(header), back);
    adw_header_bar_pack_start(ADW_HEADER_BAR(header), contents);
    self->pages = g_object_new(GTK_TYPE_STACK, "hhomogeneous", FALSE, "vhomogeneous", FALSE, NULL);
    gtk_box_append(GTK_BOX(box), header);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->pages));
    adw_window_set_content(ADW_WINDOW(self), box);
    follow_link(self, CONTENTS);
}

void rl_help_show(GtkWindow *parent) {
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWindow) window = g_list_model_get_item(windows, i);
        if (RL_IS_HELP(window) && gtk_window_get_transient_for(window) == parent) {
            gtk_window_present(window);
            return;
        }
    }
    gtk_window_present(g_object_new(RL_TYPE_HELP, "transient-for", parent, "destroy-with-parent",
                                    TRUE, "title", "Raylens Help", "default-width", WIDTH,
                                    "default-height", HEIGHT, NULL));
}

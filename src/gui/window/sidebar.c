#include "gui/window/sidebar.h"

#include "gui/navigation.h"
#include "gui/registry.h"
#include "gui/widgets/basics.h"

static const RlPaneInfo *info_of(GtkListBoxRow *row) {
    size_t count;
    return &rl_registry_all(&count)[gtk_list_box_row_get_index(row)];
}

static void on_row_selected(GtkWidget *sidebar, GtkListBoxRow *row) {
    if (row)
        rl_navigate(sidebar, rl_location_pane(info_of(row)->id));
}

static void add_group_title(GtkListBoxRow *row, GtkListBoxRow *before, void *unused) {
    const char *group = info_of(row)->group;
    if (!gtk_list_box_row_get_header(row) &&
        (!before || !g_str_equal(group, info_of(before)->group)))
        gtk_list_box_row_set_header(row, rl_label_new(group, "caption-heading dim-label"));
}

GtkWidget *rl_sidebar_new(void) {
    GtkWidget *sidebar = gtk_list_box_new();
    rl_add_classes(sidebar, "navigation-sidebar pane-list");
    rl_set_accessible_name(sidebar, "Panes");
    size_t count;
    const RlPaneInfo *panes = rl_registry_all(&count);
    for (size_t i = 0; i < count; i++) {
        GtkWidget *box = rl_hbox_new(10, NULL, gtk_image_new_from_icon_name(panes[i].icon),
                                     rl_label_new(panes[i].title, NULL), NULL);
        GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
        rl_set_accessible_name(row, panes[i].title);
        gtk_list_box_append(GTK_LIST_BOX(sidebar), row);
    }
    gtk_list_box_set_selection_mode(GTK_LIST_BOX(sidebar), GTK_SELECTION_BROWSE);
    gtk_list_box_set_header_func(GTK_LIST_BOX(sidebar), add_group_title, NULL, NULL);
    g_signal_connect(sidebar, "row-selected", G_CALLBACK(on_row_selected), NULL);
    return sidebar;
}

void rl_sidebar_select(GtkWidget *sidebar, RlPaneId pane) {
    size_t count;
    int index = (int)(rl_registry_find(pane) - rl_registry_all(&count));
    GtkListBoxRow *row = gtk_list_box_get_row_at_index(GTK_LIST_BOX(sidebar), index);
    g_signal_handlers_block_by_func(sidebar, on_row_selected, NULL);
    gtk_list_box_select_row(GTK_LIST_BOX(sidebar), row);
    /* The list is one stop for Tab, which would otherwise open every pane on its way. */
    for (int i = 0; i < (int)count; i++)
        gtk_widget_set_focusable(
            GTK_WIDGET(gtk_list_box_get_row_at_index(GTK_LIST_BOX(sidebar), i)), i == index);
    if (gtk_widget_get_focus_child(sidebar))
        gtk_widget_grab_focus(GTK_WIDGET(row));
    g_signal_handlers_unblock_by_func(sidebar, on_row_selected, NULL);
}

/* The table view's menu, under its button and under the pointer. It repeats the selected row's
 * links and the sorting of the headers, which the keyboard cannot reach. */
#include "gui/navigation.h"
#include "gui/widgets/basics.h"
#include "gui/widgets/table-private.h"

enum { LONGEST_ITEM = 40 };

static void add_link(GMenu *menu, const char *title, const char *value, RlLocation link) {
    g_autofree char *brief = rl_shorten(value, LONGEST_ITEM);
    g_autoptr(GString) label = g_string_new(NULL);
    g_string_printf(label, "Go to %s %s", title, g_strdelimit(brief, "\r\n", ' '));
    g_string_replace(label, "_", "__", 0); /* One would mark a mnemonic. */
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target_value(item, "capture.go", rl_location_to_variant(link));
    g_menu_append_item(menu, item);
}

static GMenuModel *list_links(RlTableView *self) {
    GMenu *menu = g_menu_new();
    uint32_t row = rl_table_view_selected_row(self);
    unsigned count = 0;
    const RlColumn *columns = row != RL_NONE ? rl_table_columns(self->table, &count) : NULL;
    RlLocation last = rl_location_pane(RL_PANE_SUMMARY);
    for (unsigned i = 0; i < count; i++) {
        RlCell cell;
        rl_table_cell(self->table, row, i, &cell);
        if (!cell.is_link || rl_location_equal(&cell.link, &last))
            continue;
        last = cell.link;
        add_link(menu, columns[i].title, rl_cell_display(&cell, columns[i].type), cell.link);
    }
    return G_MENU_MODEL(menu);
}

static GMenuModel *list_columns(RlTableView *self) {
    GMenu *menu = g_menu_new();
    unsigned count = 0;
    const RlColumn *columns = self->table ? rl_table_columns(self->table, &count) : NULL;
    for (unsigned i = 0; i < count; i++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(columns[i].title, NULL);
        g_menu_item_set_action_and_target(item, "table.sort", "u", i);
        g_menu_append_item(menu, item);
    }
    return G_MENU_MODEL(menu);
}

static GtkWidget *make_popover(RlTableView *self) {
    g_autoptr(GMenuModel) links = list_links(self);
    g_autoptr(GMenuModel) columns = list_columns(self);
    g_autoptr(GMenu) commands = g_menu_new();
    g_menu_append_submenu(commands, "_Sort By", columns);
    g_menu_append(commands, "_Copy Selected Rows", "table.copy");
    g_menu_append(commands, "_Export as CSV…", "table.export");
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append_section(menu, NULL, links);
    g_menu_append_section(menu, NULL, G_MENU_MODEL(commands));
    return gtk_popover_menu_new_from_model_full(G_MENU_MODEL(menu), GTK_POPOVER_MENU_NESTED);
}

static void fill_button(GtkMenuButton *button, void *view) {
    gtk_menu_button_set_popover(button, make_popover(view));
}

void rl_table_view_show_menu(GtkWidget *view, const char *action, GVariant *parameter) {
    gtk_menu_button_popup(RL_TABLE_VIEW(view)->menu_button);
}

static void on_right_click(RlTableView *self, int presses, double x, double y) {
    GtkSelectionModel *selection = GTK_SELECTION_MODEL(self->positions);
    guint position = rl_table_cells_position_at(self, x, y);
    if (position != GTK_INVALID_LIST_POSITION &&
        !gtk_selection_model_is_selected(selection, position))
        gtk_selection_model_select_item(selection, position, TRUE);
    graphene_point_t at;
    if (!gtk_widget_compute_point(self->scroller, GTK_WIDGET(self),
                                  &GRAPHENE_POINT_INIT((float)x, (float)y), &at))
        return;
    g_clear_pointer(&self->context_menu, gtk_widget_unparent);
    self->context_menu = make_popover(self);
    GtkPopover *popover = GTK_POPOVER(self->context_menu);
    gtk_widget_set_parent(self->context_menu, GTK_WIDGET(self));
    gtk_widget_set_halign(self->context_menu, GTK_ALIGN_START);
    gtk_popover_set_has_arrow(popover, FALSE);
    gtk_popover_set_pointing_to(popover, &(GdkRectangle){(int)at.x, (int)at.y, 1, 1});
    gtk_popover_popup(popover);
}

void rl_table_menu_attach(RlTableView *self) {
    gtk_menu_button_set_create_popup_func(self->menu_button, fill_button, self, NULL);
    void *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
    rl_add_controller(self->scroller, click, "released", G_CALLBACK(on_right_click), self);
}

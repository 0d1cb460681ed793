/* The selected row of the table view, which may have to wait for its table. */
#include "gui/widgets/table-private.h"

uint32_t rl_table_view_selected_row(RlTableView *self) {
    return rl_table_view_row_at(self, rl_position_list_first_selected(self->positions));
}

/* After a frame, since the list cannot scroll to a row before it knows their height. */
static gboolean scroll_to_selection(GtkWidget *list, GdkFrameClock *clock, void *data) {
    RlTableView *self = data;
    if (gtk_widget_get_mapped(list) && gtk_widget_get_height(list) == 0)
        return G_SOURCE_CONTINUE;
    guint position = rl_position_list_first_selected(self->positions);
    if (position != GTK_INVALID_LIST_POSITION)
        gtk_widget_activate_action(gtk_widget_get_last_child(list), "list.scroll-to-item", "u",
                                   position);
    self->scroll_tick = 0;
    return G_SOURCE_REMOVE;
}

void rl_table_select_position(RlTableView *self, uint32_t position) {
    self->updating = true;
    if (position == RL_NONE)
        gtk_selection_model_unselect_all(GTK_SELECTION_MODEL(self->positions));
    else
        gtk_selection_model_select_item(GTK_SELECTION_MODEL(self->positions), position, TRUE);
    self->updating = false;
    if (position != RL_NONE && !self->scroll_tick)
        self->scroll_tick =
            gtk_widget_add_tick_callback(GTK_WIDGET(self->list), scroll_to_selection, self, NULL);
}

static void apply_wanted_selection(RlTableView *self) {
    if (self->want == RL_WANT_NOTHING || !self->table ||
        !rl_position_list_resized(self->positions) || rl_table_rows_are_coming(self))
        return;
    uint32_t row = self->want == RL_WANT_LOCATION
                       ? rl_table_find_row(self->table, &self->wanted_location)
                       : self->wanted_row;
    uint32_t position = rl_row_order_position(self->order, row);
    if (position == RL_NONE && row < rl_table_rows(self->table) && rl_table_is_filtered(self)) {
        gtk_editable_set_text(self->filter, "");
        return;
    }
    self->want = RL_WANT_NOTHING;
    if (position == RL_NONE || row != rl_table_view_selected_row(self))
        rl_table_select_position(self, position);
}

void rl_table_view_select_row(RlTableView *self, uint32_t row) {
    self->want = RL_WANT_ROW;
    self->wanted_row = row;
    apply_wanted_selection(self);
}

void rl_table_view_select_location(RlTableView *self, const RlLocation *location) {
    self->want = RL_WANT_LOCATION;
    self->wanted_location = *location;
    apply_wanted_selection(self);
}

static void on_selection_changed(RlTableView *self) {
    if (self->updating)
        return;
    self->want = RL_WANT_NOTHING;
    g_signal_emit_by_name(self, "row-selected", rl_table_view_selected_row(self));
}

bool rl_table_selection_restore(RlTableView *self, uint32_t row) {
    if (self->want != RL_WANT_NOTHING || rl_row_order_position(self->order, row) == RL_NONE)
        return false;
    self->want = RL_WANT_ROW;
    self->wanted_row = row;
    return true;
}

void rl_table_selection_attach(RlTableView *self) {
    g_signal_connect_swapped(self->positions, "selection-changed", G_CALLBACK(on_selection_changed),
                             self);
    g_signal_connect_swapped(self->positions, "resized", G_CALLBACK(apply_wanted_selection), self);
}

void rl_table_selection_detach(RlTableView *self) {
    if (self->scroll_tick)
        gtk_widget_remove_tick_callback(GTK_WIDGET(self->list), self->scroll_tick);
    self->scroll_tick = 0;
    g_signal_handlers_disconnect_by_data(self->positions, self);
}

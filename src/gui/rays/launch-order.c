#include "gui/rays/launch-order.h"

#define KEY "launch-order"

void rl_launch_order_set(RlDocument *document, RlTableView *coordinates) {
    g_object_set_data_full(G_OBJECT(document), KEY, coordinates ? g_object_ref(coordinates) : NULL,
                           coordinates ? g_object_unref : NULL);
}

static uint32_t position_of(RlTableView *view, const RlLocation *location) {
    const RlTable *table = view ? rl_table_view_table(view) : NULL;
    uint32_t row = table ? rl_table_find_row(table, location) : RL_NONE;
    uint32_t shown = row != RL_NONE ? rl_table_view_shown_rows(view) : 0;
    for (uint32_t position = 0; position < shown; position++)
        if (rl_table_view_row_at(view, position) == row)
            return position;
    return RL_NONE;
}

uint32_t rl_launch_order_step(RlDocument *document, const RlLocation *location, int by) {
    if (location->launch == RL_NONE)
        return RL_NONE;
    RlTableView *view = g_object_get_data(G_OBJECT(document), KEY);
    uint32_t position = position_of(view, location);
    /* A step back from 0 wraps, and so is past the end too. */
    if (position == RL_NONE) {
        const RlDispatch *dispatch = &rl_document_capture(document)->dispatches[location->dispatch];
        uint32_t launch = location->launch + (uint32_t)by;
        return launch < rl_dispatch_launches(dispatch) ? launch : RL_NONE;
    }
    uint32_t row = rl_table_view_row_at(view, position + (uint32_t)by);
    RlLocation link;
    return row != RL_NONE && rl_table_row_link(rl_table_view_table(view), row, &link) ? link.launch
                                                                                      : RL_NONE;
}

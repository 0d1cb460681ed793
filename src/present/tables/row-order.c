#include "present/tables/row-order.h"

#include "present/tables/tables.h"

RlRowOrder *rl_row_order_new(RlTable *table, const RlTableQuery *query, RlJob *job,
                             GError **error) {
    RlRowOrder order = {.count = rl_table_rows(table)};
    if (query && !(order.rows = rl_table_query(table, query, &order.count, job, error)))
        return NULL;
    order.table = rl_table_ref(table);
    return g_atomic_rc_box_dup(sizeof order, &order);
}

RlRowOrder *rl_row_order_ref(RlRowOrder *order) {
    return order ? g_atomic_rc_box_acquire(order) : NULL;
}

static void clear(void *data) {
    RlRowOrder *order = data;
    rl_table_unref(order->table);
    g_free(order->rows);
}

void rl_row_order_unref(RlRowOrder *order) {
    if (order)
        g_atomic_rc_box_release_full(order, clear);
}

uint32_t rl_row_order_row(const RlRowOrder *order, uint32_t position) {
    if (!order || position >= order->count)
        return RL_NONE;
    return order->rows ? order->rows[position] : position;
}

uint32_t rl_row_order_position(const RlRowOrder *order, uint32_t row) {
    if (!order || !order->rows || row == RL_NONE)
        return rl_row_order_row(order, row);
    for (uint32_t position = 0; position < order->count; position++)
        if (order->rows[position] == row)
            return position;
    return RL_NONE;
}

uint32_t rl_row_order_step_launch(const RlRowOrder *order, const RlCapture *capture,
                                  const RlLocation *location, int by) {
    if (location->launch == RL_NONE)
        return RL_NONE;
    uint32_t position =
        order ? rl_row_order_position(order, rl_table_find_row(order->table, location)) : RL_NONE;
    /* A step back from 0 wraps, and so is past the end too. */
    if (position == RL_NONE) {
        uint32_t launch = location->launch + (uint32_t)by;
        return launch < rl_dispatch_launches(&capture->dispatches[location->dispatch]) ? launch
                                                                                       : RL_NONE;
    }
    uint32_t row = rl_row_order_row(order, position + (uint32_t)by);
    RlLocation link;
    return row != RL_NONE && rl_table_row_link(order->table, row, &link) ? link.launch : RL_NONE;
}

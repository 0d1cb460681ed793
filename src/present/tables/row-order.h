/* The rows of a table that pass a filter, in their sorted order. Read-only, and shared. */
#pragma once

#include "present/tables/table.h"

typedef struct {
    RlTable *table;
    uint32_t *rows; /* The row at each position; NULL for the table's own order. */
    uint32_t count;
} RlRowOrder;

/* With no query, it is all rows in the table's own order, and is made at once. */
RlRowOrder *rl_row_order_new(RlTable *table, const RlTableQuery *query, RlJob *job, GError **error);

/* These take NULL, as an order of no rows, and give RL_NONE for what is not listed. */
RlRowOrder *rl_row_order_ref(RlRowOrder *order);
void rl_row_order_unref(RlRowOrder *order);
uint32_t rl_row_order_row(const RlRowOrder *order, uint32_t position);
uint32_t rl_row_order_position(const RlRowOrder *order, uint32_t row);

/* The launch `by` places from that of `location` in a table of coordinates, or RL_NONE past an end.
 * From a launch that is not listed, it goes by launch index. */
uint32_t rl_row_order_step_launch(const RlRowOrder *order, const RlCapture *capture,
                                  const RlLocation *location, int by);

/* One row of the node tree: an expander, a title and an eye. They are no buttons, because GTK makes
 * 200 rows at a time and heavy rows would stall a search. */
#pragma once

#include "present/render/viewed-structure.h"

#include <gtk/gtk.h>

#define RL_TYPE_NODE_ROW (rl_node_row_get_type())
G_DECLARE_FINAL_TYPE(RlNodeRow, rl_node_row, RL, NODE_ROW, GtkWidget)

typedef struct {
    uint32_t node;
    uint32_t indent; /* In levels. */
    bool can_open, open, hidden;
} RlNodeRowState;

void rl_node_row_set(RlNodeRow *row, const RlViewedStructure *viewed, RlNodeRowState state);
const RlNodeRowState *rl_node_row_state(RlNodeRow *row);

typedef enum { RL_ROW_EXPANDER, RL_ROW_TITLE, RL_ROW_EYE } RlNodeRowPart;

RlNodeRowPart rl_node_row_part_at(RlNodeRow *row, double x);

/* The tables about a dispatch or a region, one at a time. Each is made when it comes into sight.
 * Emits "launch-chosen" (guint launch) when the user selects one, and "launches-arranged"
 * (RlRowOrder *order) when their table changes. */
#pragma once

#include "gui/widgets/table-view.h"

#define RL_TYPE_DISPATCH_TABLES (rl_dispatch_tables_get_type())
G_DECLARE_FINAL_TYPE(RlDispatchTables, rl_dispatch_tables, RL, DISPATCH_TABLES, GtkBox)

/* Copies the scope and its region, and borrows the analysis. The same scope again does nothing. */
void rl_dispatch_tables_show(RlDispatchTables *tables, RlAnalysis *analysis,
                             const RlTableScope *scope);
void rl_dispatch_tables_clear(RlDispatchTables *tables);
void rl_dispatch_tables_select(RlDispatchTables *tables, const RlLocation *location);

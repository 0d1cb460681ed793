/* The order in which the Ray Inspector goes from launch to launch: that of the coordinates table,
 * with its sort, filter and region, so that one can go through the worst launches in turn. */
#pragma once

#include "gui/document.h"
#include "gui/widgets/table-view.h"

/* Adds a reference to the view, which the document keeps; NULL lets go of it. */
void rl_launch_order_set(RlDocument *document, RlTableView *coordinates);

/* The launch `by` places from that of `location`, or RL_NONE past an end. From a launch that the
 * table does not list, it goes by launch index. */
uint32_t rl_launch_order_step(RlDocument *document, const RlLocation *location, int by);

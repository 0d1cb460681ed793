/* One dispatch of a comparison at a time: a chooser, its three heat maps, and its figures. */
#pragma once

#include "analyze/compare/comparison.h"

#include <adwaita.h>

#define RL_TYPE_DISPATCH_CHANGE_VIEW (rl_dispatch_change_view_get_type())
G_DECLARE_FINAL_TYPE(RlDispatchChangeView, rl_dispatch_change_view, RL, DISPATCH_CHANGE_VIEW,
                     GtkBox)

/* Adds a reference. It starts at the dispatch that changed most. Links lead to `linked`. */
void rl_dispatch_change_view_set(RlDispatchChangeView *view, RlComparison *comparison,
                                 RlSide linked);

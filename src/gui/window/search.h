/* A popover that finds anything in the capture, and goes there. */
#pragma once

#include "gui/window/capture-view.h"

#define RL_TYPE_SEARCH (rl_search_get_type())
G_DECLARE_FINAL_TYPE(RlSearch, rl_search, RL, SEARCH, GtkPopover)

/* It searches whatever document `view` shows. */
GtkWidget *rl_search_popover_new(RlCaptureView *view);

/* A popover that finds anything in the capture, and goes there. */
#pragma once

#include "gui/window/capture-view.h"

#define RL_TYPE_SEARCH_POPOVER (rl_search_popover_get_type())
G_DECLARE_FINAL_TYPE(RlSearchPopover, rl_search_popover, RL, SEARCH_POPOVER, GtkPopover)

/* It searches whatever document `view` shows. */
GtkWidget *rl_search_popover_new(RlCaptureView *view);
